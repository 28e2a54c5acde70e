"""The tables agree with what the real agents sent."""

import json
from pathlib import Path

import pytest

from hook_lsp.base.shapes import mismatches
from hook_lsp.hosts import HOSTS

RECORDED = {each.stem: json.loads(each.read_text()) for each in Path(__file__).parent.glob("payloads/*.json")}
NOT_RECORDED = {"claude": {"TeammateIdle"}, "gemini": set(), "codex": set(), "copilot": set()}


def sent(host):
    """Each payload with its event, which Copilot CLI's do not name."""
    named = [(each["hook_event_name"], each) for each in RECORDED[host].get("payloads", ())]
    return named + [(name, x) for name, own in RECORDED[host].get("byEvent", {}).items() for x in own]


PAYLOADS = [pytest.param(host, *each, id=f"{host}-{each[0]}") for host in RECORDED for each in sent(host)]


@pytest.mark.parametrize(("host", "event", "payload"), PAYLOADS)
def test_an_event_has_the_fields_that_were_sent(host, event, payload):
    shape = HOSTS[host].event(event).input_shape
    assert [key for key in payload if key not in shape.by_name] == []
    assert [str(each) for each in mismatches(shape, payload)] == []


@pytest.mark.parametrize("host", NOT_RECORDED)
def test_the_events_without_a_recording_are_known(host):
    recorded = {event for event, _ in sent(host)}
    assert HOSTS[host].events.keys() - recorded == NOT_RECORDED[host]


@pytest.mark.parametrize(("name", "offered"), RECORDED["gemini"]["tools"].items())
def test_a_tool_has_the_arguments_that_the_model_was_offered(name, offered):
    fields = HOSTS["gemini"].tools[name].input.fields
    kinds = {key: ("number" if kind == "integer" else kind,) for key, kind in offered["types"].items()}
    assert {each.name: each.shape.kinds for each in fields} == kinds
    assert {each.name for each in fields if each.required} == set(offered["required"])


@pytest.mark.parametrize(("name", "offered"), RECORDED["copilot"]["tools"].items())
def test_a_tool_of_copilots_has_the_arguments_that_the_model_was_offered(name, offered):
    assert HOSTS["copilot"].tools[name].input.by_name.keys() == offered["types"].keys()
