"""Completion and hover inside scripts. `‸` is the cursor."""

import json

import pytest

from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide.scripts import HookScript, complete
from hook_lsp.scripts.surroundings import Surroundings
from tests.support import CLAUDE, hooks

GEMINI = "project/.gemini/settings.json"
SH, PY, JS, TS = "shell", "python", "javascript", "typescript"
OPENING = {
    SH: "#!/bin/bash\nINPUT=$(cat)\n",
    PY: "import json, sys\ndata = json.load(sys.stdin)\n",
    JS: "const fs = require('fs');\nconst event = JSON.parse(fs.readFileSync(0, 'utf8'));\n",
    TS: "import fs from 'node:fs';\nconst event: any = JSON.parse(fs.readFileSync(0, 'utf8'));\n",
}
ON_BASH = (CLAUDE, "PreToolUse", "Bash")

EVENT = {"session_id", "tool_name", "tool_input", "cwd"}
BASH = {"command", "timeout", "run_in_background", "description", "dangerouslyDisableSandbox"}
TOP = {"hookSpecificOutput", "systemMessage", "continue"}
SPECIFIC = {"hookEventName", "permissionDecision", "permissionDecisionReason", "updatedInput"}
DECISIONS = {"allow", "deny", "ask", "defer"}
ALL = (
    EVENT | BASH | TOP | SPECIFIC | DECISIONS | {"Bash", "Edit", "PreToolUse", "Stop", "file_path", "prompt"}
)


@pytest.fixture
def script(box):
    def script(language, marked, *uses):
        """The script and the cursor's offset. Each use is a hook file, an event and a matcher."""
        found = []
        for name, event, matcher in uses or [ON_BASH]:
            text = json.dumps(hooks(event, "./guard", matcher=matcher))
            found += load(identify(box.root / name, text), text).hooks
        text = marked if marked.startswith("#!") else OPENING[language] + marked
        plain = text.replace("‸", "")
        return HookScript(box.project / "guard", plain, language, tuple(found), Surroundings()), text.find(
            "‸"
        )

    return script


@pytest.fixture
def offered(script):
    return lambda *arguments: {each.label: each for each in complete(*script(*arguments))}


CASES = [
    (SH, """echo "$INPUT" | jq -r '.‸'""", EVENT),
    (SH, """echo "$INPUT" | jq -r '.tool_input.‸'""", BASH),
    (SH, """echo "$INPUT" | jq -r '.tool_input.‸""", BASH),
    (SH, """CMD=$(echo "$INPUT" | jq -r '.tool_input.co‸\necho 'done'\n""", BASH),
    (SH, """CMD=$(echo "$INPUT" | jq -r '.tool_input.‸)\n""", BASH),
    (SH, """CMD="$(jq -r '.tool_input.‸ // empty' <<<"$INPUT")"\n""", BASH),
    (SH, """CMD="$(echo "$INPUT" | jq -r ".tool_input.‸\n""", BASH),
    (SH, """echo "$INPUT" | jq -r .tool_input.‸""", BASH),
    (SH, """echo "$INPUT" | jq -r '.tool_input["‸""", BASH),
    (SH, """echo "$INPUT" | jq -r '.tool_input | .‸'""", BASH),
    (SH, """echo "$INPUT" | jq -r '\n  .tool_input.‸\n  | ascii_downcase'""", BASH),
    (SH, """echo "$INPUT" | jq -r '.too‸l_input.command'""", EVENT),
    (SH, """get() {\n  echo "$INPUT" | jq -r "$1"\n}\nCMD=$(get '.tool_input.‸\n""", BASH),
    (SH, """[ -z "$INPUT" ] && exit 0\nif [ -f x ]; then\n  echo "$INPUT" | jq '.‸\nfi\n""", EVENT),
    (SH, """if echo "$INPUT" | jq -e '.tool_input.‸\n""", BASH),
    (SH, """#!/bin/sh\r\nX=$(jq -r '.tool_input.‸\r\nexit 0\r\n""", BASH),
    (SH, """echo '{"‸""", TOP),
    (SH, """echo '{"hookSpecificOutput": {"‸""", SPECIFIC),
    (SH, """echo '{"hookSpecificOutput": {"‸"}}'""", SPECIFIC),
    (SH, """echo "{\\"hookSpecificOutput\\": {\\"‸""", SPECIFIC),
    (SH, """echo '{"hookSpecificOutput": {"permissionDecision": "‸""", DECISIONS),
    (SH, """jq -n '{hookSpecificOutput: {‸""", SPECIFIC),
    (SH, """jq -n '{"hookSpecificOutput": {"‸'""", SPECIFIC),
    (SH, """jq -n '{\n  hookSpecificOutput: {\n    ‸\n  }\n}'""", SPECIFIC),
    (SH, """jq -n '{hookSpecificOutput: {hookEventName: "‸"}}'""", {"PreToolUse"}),
    (SH, """cat <<EOF\n{\n  "hookSpecificOutput": {\n    "‸\n  }\n}\nEOF\n""", SPECIFIC),
    (SH, """cat <<'EOF'\n{"hookSpecificOutput": {"updatedInput": {"‸\nEOF\n""", BASH),
    (SH, """echo "$INPUT" | python3 -c 'import json, sys; print(json.load(sys.stdin)["‸""", EVENT),
    (SH, """python3 - <<'EOF'\nimport json\nprint(json.dumps({"hookSpecificOutput": {"‸\nEOF\n""", SPECIFIC),
    (SH, """jq -r '.‸' package.json""", set()),
    (SH, """curl -s localhost | jq '.tool_input.‸'""", set()),
    (SH, """echo '{"‸"}' >> log.jsonl""", set()),
    (SH, """# echo "$INPUT" | jq '.‸""", set()),
    (SH, """echo "‸""", set()),
    (SH, """ls ‸""", set()),
    (PY, """data["‸""", EVENT),
    (PY, """data.get("‸")""", EVENT),
    (PY, """data.get('‸)""", EVENT),
    (PY, """command = data["tool_input"]["‸\nprint(command)\n""", BASH),
    (PY, """command = data.get("tool_input", {}).get("‸""", BASH),
    (PY, """given = data["tool_input"]\nif given.get("‸\n""", BASH),
    (PY, """if data["‸\n    sys.exit(2)\n""", EVENT),
    (PY, """def check(call):\n    return call["‸\n\ncheck(data["tool_input"])\n""", BASH),
    (PY, """if not data:\n    sys.exit(0)\nprint(f"{data['‸""", EVENT),
    (PY, """print(json.dumps({"‸""", TOP),
    (PY, """print(json.dumps({"hookSpecificOutput": {"‸"}}))""", SPECIFIC),
    (PY, """print(json.dumps({\n    "hookSpecificOutput": {\n        "‸\n    }\n}))\n""", SPECIFIC),
    (PY, """print(json.dumps({\n    "hookSpecificOutput": {\n        "‸\nsys.exit(0)\n""", SPECIFIC),
    (PY, """out = {"hookSpecificOutput": {"permissionDecision": "‸\njson.dump(out, sys.stdout)""", DECISIONS),
    (PY, """data.‸""", set()),
    (PY, """data["tool_input"]["command"]["‸""", set()),
    (PY, """limits = {"‸"}""", set()),
    (PY, """json.load(open("x"))["‸""", set()),
    (PY, """print(json.dumps({"systemMessage": "‸""", set()),
]


@pytest.mark.parametrize(("language", "marked", "expected"), CASES)
def test_what_is_offered(offered, language, marked, expected):
    found = offered(language, marked)
    assert found.keys() & ALL == expected
    assert expected or not found
