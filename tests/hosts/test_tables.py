import json

import jsonschema
import pytest

from hook_lsp.config.layouts import entries_for
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import Role
from hook_lsp.model.payload import Payload
from tests.samples import RICH
from tests.support import BASH, ROOT, command, hooks
from tools.schemas import generate

EVENTS = [(host.name, event) for host in HOSTS.values() for event in host.events]


def schema(name):
    return json.loads((ROOT / "schemas" / f"{name}.json").read_text())


def test_the_hosts_have_all_their_events():
    assert {name: len(host.events) for name, host in HOSTS.items()} == {
        "abacus": 18,
        "codex": 14,
        "claude": 35,
        "hipmmcode": 6,
        "gemini": 11,
        "copilot": 29,
        "cursor": 21,
    }
    assert len(HOSTS["abacus"].dormant_events) == 15
    assert set(HOSTS["abacus"].dormant_events) < HOSTS["claude"].events.keys() - HOSTS["abacus"].events.keys()


def test_the_schemas_are_current_and_valid():
    on_disk = {
        path.relative_to(ROOT / "schemas").as_posix(): path.read_text()
        for path in (ROOT / "schemas").rglob("*.json")
    }
    assert on_disk == generate(), "run `make schemas`"
    for text in on_disk.values():
        jsonschema.Draft202012Validator.check_schema(json.loads(text))


def test_the_config_schema_tells_good_from_bad():
    validator = jsonschema.Draft202012Validator(schema("claude/config"))
    assert validator.is_valid(RICH)
    assert not validator.is_valid(hooks("Stop", command("x", timeout=0)))
    assert not validator.is_valid(hooks("SessionStart", {"type": "prompt", "prompt": "x"}))


@pytest.mark.parametrize(("host", "event"), EVENTS)
def test_every_event_can_be_fired_and_its_input_fits_its_schema(box, host, event):
    entries = entries_for(HOSTS[host], [command("cat >> ran")], {})
    extra = box.write("home/extra.json", {"hooks": {event: entries}})
    fired = HOSTS[host].events[event]
    call = {Role.TOOL: BASH["tool_name"], Role.ARGUMENTS: BASH["tool_input"]}
    given = Payload.of(fired, call).data if fired.on_tool else {}
    verdict = box.verdict(event, given, "--host", host, "--settings", extra)
    [payload] = map(json.loads, box.ran())
    assert Payload(fired, payload).get(Role.EVENT) == (event if Role.EVENT in fired.roles else None)
    jsonschema.validate(payload, schema(f"{host}/{event}.input"))
    jsonschema.validate(verdict, schema("hooks/dispatch.result"))
