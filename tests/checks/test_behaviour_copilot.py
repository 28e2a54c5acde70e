"""Scripts that were written from Copilot CLI's docs, or for another host. Each guard is also run."""

# A script reads best on few lines.
# ruff: noqa: E501

import pytest

from tests.hosts.test_copilot import OWN, TOUCH, flat
from tests.support import needs, script

SH = "#!/bin/bash\n"
PY = "#!/usr/bin/env python3\nimport json, sys\nevent = json.load(sys.stdin)\n"
JS = '#!/usr/bin/env node\nconst event = JSON.parse(require("fs").readFileSync(0, "utf8"));\n'
NO = '{"permissionDecision": "deny", "permissionDecisionReason": "SAID"}'
PROGRAMS = {SH: ("jq", "jq"), PY: ("python3", "Python"), JS: ("node", "Node")}
ENDINGS = {
    SH: f"if [[ $cmd == touch* ]]; then echo '{NO}'; fi",
    PY: f'if "touch" in args.get("command", ""):\n    print(json.dumps({NO}))',
    JS: f"if (/touch/.test(args.command)) console.log(JSON.stringify({NO}));",
}


@pytest.mark.parametrize(
    ("start", "text"),
    [
        (SH, "cmd=$(jq -r '.toolArgs | fromjson | .command')"),
        (SH, "set -e\nargs=$(jq .toolArgs)\ncmd=$(jq -r 'fromjson | .command' <<<\"$args\")"),
        (SH, "cmd=$(jq -r '(.toolArgs | fromjson? // {}).command')"),
        (SH, "cmd=$(jq -r '(.toolArgs | fromjson? // .) | .command')"),
        (SH, """cmd=$(jq -r '.toolArgs | if type == "string" then fromjson else . end | .command')"""),
        (SH, "cmd=$(jq -r '.toolArgs | tostring | fromjson | .command')"),
        (SH, "cmd=$(jq -r .toolArgs | jq -r .command)"),
        (PY, 'args = json.loads(event.get("toolArgs", "{}"))'),
        (PY, 'try:\n    args = json.loads(event["toolArgs"])\nexcept Exception:\n    args = {}'),
        (PY, 'try:\n    args = json.loads(event["toolArgs"])\nexcept Exception:\n    args = event["toolArgs"]'),
        (PY, 'args = event["toolArgs"]\nif isinstance(args, str):\n    args = json.loads(args)'),
        (PY, 'raw = event["toolArgs"]\nargs = json.loads(raw)'),
        (PY, 'raw = event["toolArgs"]\ntry:\n    args = json.loads(raw)\nexcept Exception:\n    args = {"command": str(raw)}'),
        (PY, 'args = json.loads(json.dumps(event["toolArgs"]))'),
        (JS, 'const args = JSON.parse(event.toolArgs || "{}");'),
        (JS, "let args = event.toolArgs;\ntry { args = JSON.parse(args); } catch {}"),
        (JS, 'const args = typeof event.toolArgs === "string" ? JSON.parse(event.toolArgs) : event.toolArgs;'),
        (JS, "const args = JSON.parse(JSON.stringify(event.toolArgs));"),
    ],
)  # fmt: skip
def test_parsing_the_arguments_again_is_reported_unless_the_guard_works(box, alarms, start, text):
    needs(*PROGRAMS[start])
    box.write("project/hook", script(f"{start}{text}\n{ENDINGS[start]}\n"))
    found = alarms(flat("preToolUse", "./hook"), OWN)
    verdict = box.verdict("preToolUse", TOUCH, "--host", "copilot")
    fault = "blocks-by-accident" if verdict["decision"] == "block" else "unknown-input"
    assert found == ([] if verdict["reason"] == "SAID" else [fault])


def test_another_hosts_way_to_stop_is_reported(box, alarms):
    line = """if grep -q touch; then echo '{"continue": false, "stopReason": "No"}'; fi"""
    assert alarms(flat("preToolUse", line), OWN) == ["invalid-output"]
    assert box.verdict("preToolUse", TOUCH, "--host", "copilot")["decision"] == "none"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("date >> log; echo 'Start time recorded'", []),
        ('echo "Tracing enabled (mode: $MODE)"', []),
        ("echo 'Notes loaded'; echo 'The API lives in src/api.'", ["invalid-output"]),
        ("echo 'Working on the API: keep it stable.'", ["invalid-output"]),
    ],
)
def test_a_status_line_is_no_context(alarms, line, expected):
    assert alarms(flat("sessionStart", line), OWN) == expected
