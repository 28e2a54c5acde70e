"""The tables agree with what the real agents sent."""

import json
from pathlib import Path

import pytest

from hook_lsp.base.shapes import mismatches
from hook_lsp.hosts import HOSTS

RECORDED = {each.stem: json.loads(each.read_text()) for each in Path(__file__).parent.glob("payloads/*.json")}
NOT_RECORDED = {"claude": {"TeammateIdle"}, "gemini": set(), "codex": set()}
PAYLOADS = [
    pytest.param(host, payload, id=f"{host}-{payload['hook_event_name']}")
    for host, recording in RECORDED.items()
    for payload in recording["payloads"]
]


@pytest.mark.parametrize(("host", "payload"), PAYLOADS)
def test_an_event_has_the_fields_that_were_sent(host, payload):
    shape = HOSTS[host].event(payload["hook_event_name"]).input_shape
    assert [key for key in payload if key not in shape.by_name] == []
    assert [str(each) for each in mismatches(shape, payload)] == []


@pytest.mark.parametrize("host", NOT_RECORDED)
def test_the_events_without_a_recording_are_known(host):
    recorded = {each["hook_event_name"] for each in RECORDED[host]["payloads"]}
    assert HOSTS[host].events.keys() - recorded == NOT_RECORDED[host]


@pytest.mark.parametrize(("name", "offered"), RECORDED["gemini"]["tools"].items())
def test_a_tool_has_the_arguments_that_the_model_was_offered(name, offered):
    fields = HOSTS["gemini"].tools[name].input.fields
    kinds = {key: ("number" if kind == "integer" else kind,) for key, kind in offered["types"].items()}
    assert {each.name: each.shape.kinds for each in fields} == kinds
    assert {each.name for each in fields if each.required} == set(offered["required"])
