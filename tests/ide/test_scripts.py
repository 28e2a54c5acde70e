"""Completion and hover inside scripts. `‸` is the cursor."""

import json
import random

import pytest

from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide import snippets
from hook_lsp.ide.describe import describe_field
from hook_lsp.ide.scripts import HookScript, complete, hover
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
CALLBACKS = """#!/usr/bin/env node
let text = '';
process.stdin.on('data', (chunk) => (text += chunk));
process.stdin.on('end', () => {
  %s
});
"""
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
    (SH, """E="$INPUT" python3 <<'EOF'\nimport json, os\njson.loads(os.environ["E"])["‸\nEOF\n""", EVENT),
    (SH, """python3 - "$INPUT" <<'EOF'\nimport json, sys\njson.loads(sys.argv[1]).get("‸\nEOF\n""", EVENT),
    (SH, """python3 - "$OTHER" <<'EOF'\nimport json, sys\njson.loads(sys.argv[1]).get("‸\nEOF\n""", set()),
    (SH, """ls | python3 -c 'import json, sys; print(json.load(sys.stdin)["‸""", set()),
    (SH, """deny() {\n  jq -n '{‸\n}\n""", TOP),
    (SH, """jq -n '{\n  "hookSpecificOutput": {\n    "‸""", SPECIFIC),
    (SH, """TOOL=$(jq -r .tool_name <<<"$INPUT")\nif [ "$TOOL" = "‸\n""", {"Bash"}),
    (SH, """TOOL=$(jq -r .tool_name <<<"$INPUT")\n[[ $TOOL != ‸ ]] && exit 0\n""", {"Bash"}),
    (SH, """TOOL=$(jq -r .tool_name <<<"$INPUT")\ncase "$TOOL" in\n  ‸\nesac\n""", {"Bash"}),
    (SH, """echo "$INPUT" | jq -e '.tool_name == "‸""", {"Bash"}),
    (SH, """echo "$INPUT" | node -e 'JSON.parse(require("fs").readFileSync(0)).tool_input.‸""", BASH),
    (SH, """unused() {\n  echo "$INPUT" | jq -r '.‸\n}\nexit 0\n""", EVENT),
    (SH, """exit 0\necho "$INPUT" | jq -r '.‸""", EVENT),
    (SH, """echo "$INPUT" | jq -r '.‸\nif [ -f x ]; then\n""", EVENT),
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
    (PY, """out = {'hookSpecificOutput': {'‸""", SPECIFIC),
    (PY, """def deny(why):\n    print(json.dumps({"‸\n""", TOP),
    (PY, """def unused(event, more):\n    return event["tool_input"].get("‸\n""", BASH),
    (PY, """def unused(record):\n    return record["‸\n""", set()),
    (PY, """# out = {"hookSpecificOutput": {"‸""", set()),
    (PY, """if data["tool_name"] == "‸""", {"Bash"}),
    (PY, """tool = data.get("tool_name", "")\nif tool not in ("Edit", "‸"):\n    sys.exit(0)\n""", {"Bash"}),
    (PY, """match data["hook_event_name"]:\n    case "‸\n""", {"PreToolUse"}),
    (PY, """out = {}\nout["‸\nprint(json.dumps(out))\n""", TOP),
    (PY, """try:\n    command = data["tool_input"]["‸\n""", BASH),
    (PY, """print(json.dumps({"hookSpecificOutput": {\n    "x": "no comma"\n    "‸\n}}))""", SPECIFIC),
    (PY, """row = {\n    "a": data.get("‸\n    "b": data.get("cwd", ""),\n    "c": 1,\n}\n""", EVENT),
    (PY, """data.‸""", set()),
    (PY, """data["tool_input"]["command"]["‸""", set()),
    (PY, """limits = {"‸"}""", set()),
    (PY, """json.load(open("x"))["‸""", set()),
    (PY, """print(json.dumps({"systemMessage": "‸""", set()),
    (JS, """event.‸""", EVENT),
    (JS, """const command = event.tool_input.‸\nconsole.error(command);\n""", BASH),
    (JS, """const command = event?.tool_input?.‸ ?? '';\n""", BASH),
    (JS, """event['tool_input']['‸""", BASH),
    (JS, """const { ‸ } = event;""", EVENT),
    (JS, """const { cwd, tool_input: { ‸ } } = event;""", BASH),
    (JS, """const {\n  cwd,\n  ‸\n} = event;""", EVENT),
    (JS, """if (!event) process.exit(0);\nif (/rm/.test(event.tool_input.‸\n""", BASH),
    (JS, """if (event.‸) {\n  process.exit(2);\n}\n""", EVENT),
    (JS, """console.error(`No: ${event.tool_input.‸""", BASH),
    (JS, """function check(call) {\n  return call.‸\n}\ncheck(event.tool_input);\n""", BASH),
    (JS, """const unused = (given) => {\n  given.tool_input.‸\n};\n""", BASH),
    (JS, CALLBACKS % "const data = JSON.parse(text);\n  data.tool_input.‸", BASH),
    (JS, CALLBACKS % "console.log(JSON.stringify({ hookSpecificOutput: { ‸", SPECIFIC),
    (JS, """if (event.tool_name === '‸""", {"Bash"}),
    (JS, """if (['‸'].includes(event.tool_name)) process.exit(2);""", {"Bash"}),
    (JS, """switch (event.tool_name) {\n  case '‸\n}\n""", {"Bash"}),
    (JS, """console.log(JSON.stringify({‸""", TOP),
    (JS, """console.log(JSON.stringify({"hookSpecificOutput": {"‸""", SPECIFIC),
    (JS, """process.stdout.write(JSON.stringify({\n  hookSpecificOutput: {\n    ‸\n  },\n}));""", SPECIFIC),
    (JS, """console.log(JSON.stringify({ hookSpecificOutput: { permissionDecision: '‸' } }));""", DECISIONS),
    (JS, """const out = { hookSpecificOutput: { hookEventName: '‸""", {"PreToolUse"}),
    (JS, """const out = {};\nout.‸\nconsole.log(JSON.stringify(out));\n""", TOP),
    (JS, """run(); // { hookSpecificOutput: { ‸""", set()),
    (JS, """process.‸""", set()),
    (JS, """event.tool_input.command.‸""", set()),
    (JS, """const config = { tool_input: {} };\nconfig.tool_input.‸""", set()),
    (JS, """// event.‸""", set()),
    (JS, """console.error('see event.‸""", set()),
    (TS, """const path: string = (event as Call).tool_input!.‸""", BASH),
    (TS, """function check({ ‸ }: Call): void {}\ncheck(event);\n""", EVENT),
    (TS, """const out: Output = { ‸ };\nconsole.log(JSON.stringify(out));\n""", TOP),
    (TS, """interface Call { ‸ }""", set()),
]


@pytest.mark.parametrize(("language", "marked", "expected"), CASES)
def test_what_is_offered(offered, language, marked, expected):
    found = offered(language, marked)
    assert found.keys() & ALL == expected
    assert expected or not found


FILLER = {
    SH: 'rule{0}() {{\n  if [ "$1" = w{0} ]; then\n    cat <<EOF\n{{}}\nEOF\n  fi\n}}\nrule{0} "$INPUT"\n',
    PY: 'def rule{0}(text):\n    if "word{0}" in text:\n        sys.exit(2)\nrule{0}(str(data))\n',
    JS: "function rule{0}(text) {{\n  if (text === 'w{0}') process.exit(2);\n}}\nrule{0}(`${{event}}`);\n",
}
FILLER[TS] = FILLER[JS]


@pytest.mark.parametrize(("language", "marked", "expected"), [case for case in CASES if case[1][:2] != "#!"])
def test_a_long_script_gets_the_same(offered, language, marked, expected):
    filler = "".join(FILLER[language].format(number) for number in range(60))
    assert offered(language, filler + marked).keys() & ALL == expected


def test_the_cursor_is_found_in_a_long_function_that_another_long_one_calls(offered):
    checks = "".join(f'    if "word{number}" in text:\n        return 2\n' for number in range(1200))
    text = (
        f'def check(call, text):\n{checks}    path = call.get("‸\n{checks}'
        f'def main(text):\n    given = data["tool_input"]\n{checks[:900].rpartition("    if")[0]}'
        "    check(given, text)\n"
        'if __name__ == "__main__":\n    main(sys.argv[1])\n'
    )
    assert offered(PY, text).keys() == BASH


@pytest.mark.parametrize(
    ("use", "marked", "present", "absent"),
    [
        ((CLAUDE, "PreToolUse", "Edit|Write"), 'data["tool_input"]["‸', "old_string content", "command"),
        ((CLAUDE, "PreToolUse", "mcp__db__.*"), 'data["tool_input"]["‸', "", "command"),
        ((CLAUDE, "PreToolUse", "Bash"), 'data["‸', "tool_use_id", "tool_response"),
        ((CLAUDE, "PostToolUse", "Bash"), 'data["tool_response"]["‸', "stdout stderr", "command"),
        ((CLAUDE, "Stop", ""), 'data["‸', "stop_hook_active", "tool_input"),
        ((CLAUDE, "Stop", ""), 'print(json.dumps({"decision": "‸', "block", "approve deny"),
        ((CLAUDE, "SessionStart", ""), 'print(json.dumps({"‸', "hookSpecificOutput", "decision reason"),
        (
            (CLAUDE, "Stop", ""),
            'print(json.dumps({"reason": "x", "‸", "continue": 1}))',
            "decision",
            "reason continue",
        ),
        (
            (CLAUDE, "PermissionRequest", "Bash"),
            'print(json.dumps({"hookSpecificOutput": {"decision": {"behavior": "deny", "‸',
            "message interrupt",
            "updatedInput behavior",
        ),
        ((GEMINI, "BeforeTool", "run_shell_command"), 'data["tool_input"]["‸', "command dir_path", "timeout"),
        ((GEMINI, "BeforeTool", ""), 'print(json.dumps({"decision": "‸', "deny ask allow", "defer"),
        (
            (GEMINI, "BeforeTool", ""),
            'print(json.dumps({"hookSpecificOutput": {"‸',
            "tool_input",
            "permissionDecision",
        ),
        ((GEMINI, "AfterTool", ""), 'data["tool_response"]["‸', "llmContent", "stdout"),
    ],
)
def test_only_what_this_hook_gets_and_its_host_reads(offered, use, marked, present, absent):
    found = offered(PY, marked, use).keys()
    assert found >= set(present.split())
    assert not found & set(absent.split())


def test_several_hooks_give_the_union_and_say_whose_each_field_is(offered):
    uses = (ON_BASH, (CLAUDE, "PostToolUse", "Edit|Write"), (GEMINI, "BeforeTool", "write_file"))
    fields = offered(PY, 'data["‸', *uses)
    assert fields["tool_response"].doc.endswith("On PostToolUse in Claude Code.")
    assert fields["session_id"].doc.endswith("Identifies the conversation.")
    arguments = offered(PY, 'data["tool_input"]["‸', *uses)
    assert arguments["command"].doc.endswith("For `Bash` on PreToolUse in Claude Code.")
    assert "For `Write` and `Edit` on PostToolUse in Claude Code." in arguments["file_path"].doc
    assert "For `write_file` on BeforeTool in Gemini CLI." in arguments["file_path"].doc


@pytest.mark.parametrize(
    ("language", "marked", "label", "expected"),
    [
        (SH, "jq '.tool_input.co‸mm | length'", "command", "jq '.tool_input.command | length'"),
        (SH, "echo '{‸}'", "continue", """echo '{"continue"}'"""),
        (SH, 'echo "{‸}"', "continue", r'echo "{\"continue\"}"'),
        (SH, "jq -n '{‸}'", "continue", "jq -n '{continue}'"),
        (PY, "x = '🙂' + data[‸]", "cwd", """x = '🙂' + data["cwd"]"""),
        (PY, "data.get('‸')", "cwd", "data.get('cwd')"),
        (PY, 'print(json.dumps({"decision": ‸}))', "block", 'print(json.dumps({"decision": "block"}))'),
    ],
)
def test_an_item_replaces_the_word_and_brings_the_quotes_that_it_needs(
    offered, language, marked, label, expected
):
    item, text = offered(language, marked)[label], OPENING[language] + marked.replace("‸", "")
    accepted = text[: item.span.start] + snippets.plain(item.snippet) + text[item.span.end :]
    assert accepted == OPENING[language] + expected


@pytest.mark.parametrize(
    ("language", "marked", "word", "start"),
    [
        (SH, """jq -r '.tool_input.com‸mand' <<<"$INPUT\"""", "command", "**command**: a string, required"),
        (SH, """jq -r '.‸tool_input.command' <<<"$INPUT\"""", "tool_input", "**tool_input**: an object"),
        (SH, """echo '{"hookSpecific‸Output": {}}'""", "hookSpecificOutput", "**hookSpecificOutput**"),
        (SH, "com‸mand -v jq", None, None),
        (SH, """jq -r '.tool_input.file‸_path' <<<"$INPUT\"""", None, None),
        (PY, 'data.get("tool_input", {}).get("time‸out")', "timeout", "**timeout**: a number"),
        (PY, 'print(json.dumps({"decision": "blo‸ck"}))', "block", "`block`: Blocks"),
        (PY, 'print(json.dumps(dict(system‸Message="x")))', "systemMessage", "**systemMessage**"),
        (JS, "const { tool‸_input } = event;", "tool_input", "**tool_input**"),
        (JS, "if (event.tool_name === 'Ba‸sh') process.exit(2);", "Bash", "`Bash`: Runs a shell command."),
        (JS, "const reason = 'x';\nconsole.log(JSON.stringify({ rea‸son }));", "reason", "**reason**"),
        (JS, "const cwd = 'x';\nconsole.log(JSON.stringify({ reason: c‸wd }));", None, None),
        (PY, 'cwd = "tool_name"\nprint(data[c‸wd])', None, None),
        (PY, 'com‸mand = data["tool_input"]["command"]', None, None),
    ],
)
def test_hover(script, language, marked, word, start):
    given, offset = script(language, marked)
    found = hover(given, offset)
    assert (found and given.text[slice(*found.span)]) == word
    assert word is None or found.markdown.startswith(start)


def test_hover_has_the_words_of_the_hook_file(script):
    given, offset = script(PY, 'data["permission‸_mode"]')
    field = given.hooks[0].event.input_shape.by_name["permission_mode"]
    assert hover(given, offset).markdown == describe_field(field)


@pytest.mark.parametrize("language", [SH, PY, JS, TS])
def test_no_cursor_and_no_truncation_raises(script, language):
    chance = random.Random(0)
    lines = [marked.replace("‸", "") for each, marked, _ in CASES if each == language]
    for _ in range(150):
        text = "\n".join(chance.sample(lines, 3))
        at = chance.randrange(len(text))
        given, offset = script(language, text[:at] + "‸" + text[at : chance.choice([at, at + 9, None])])
        for found in filter(None, (*complete(given, offset), hover(given, offset))):
            assert found.span.start <= offset <= found.span.end
