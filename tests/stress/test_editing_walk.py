"""Random edits of a hook file, each typed and saved, while a conversation relies on the server."""

import json
import random
import re

import pytest
import yaml

from hook_lsp.runtime.trust.prompt import NOT_NOW
from tests.stress.rig import start_server
from tests.support import ABACUS, BASH, CLAUDE, command, eventually, hooks, together

SKILL = "project/.claude/skills/tidy/SKILL.md"
STEPS = 36
SETTINGS = together(
    hooks("PreToolUse", command("./guard.sh", if_="Bash(git *)", timeout=5), matcher="Write|Edit"),
    hooks("PostToolUse", "jq -r .tool_input.file_path >> log", "./guard.sh", matcher="Bash(git *)"),
    hooks("SessionStart", command("python3", args=["start.py"]), """echo '{"continue": true}'"""),
    hooks("Stop", {"type": "http", "url": "http://", "headers": {"A": "$B"}}, "exit 2"),
    {"hooks": {}, **hooks("Notification", "date", "true", matcher="idle_prompt")["hooks"]},  # misplaced
    {"hooks": {}, "env": {"A": "b"}, "permissions": {"allow": ["Bash(ls *)"]}},
)
WORDS = ["hooks", "Stop", "PreToolUse", "matcher", "type", "command", "if", "args", "env", "timeout", ""]
VALUES = [*WORDS, None, True, 0, -1.5, 1e300, [], {}, [[]], "\0", "\ud800", "é😀", "(", "$(", "~x/\0.sh"]
KEYSTROKES = [*"{}[],:\"'\\ \n\t-#&*!|>?x1", "//", "/*", "tru", "1e999", "&a ", "*a", "!!set ", "\\u", "\r\n"]
_TOKEN = re.compile(r'"[^"\n]*"|\w+|\S')


def restructured(data, rng):
    """A copy in which one entry is renamed, wrapped, replaced or moved."""
    data = json.loads(json.dumps(data))
    groups = [data]
    for group in groups:
        entries = group.values() if isinstance(group, dict) else group
        groups += [each for each in entries if each and isinstance(each, dict | list)]
    group = rng.choice(groups)
    key = rng.choice(list(group) if isinstance(group, dict) else range(len(group)))
    other = json.loads(json.dumps(rng.choice(groups)))
    value = rng.choice([group[key], [group[key]], other, rng.choice(VALUES)])
    if isinstance(group, dict) and rng.random() < 0.4:
        rng.choice([group, data])[rng.choice(WORDS)] = value
    else:
        group[key] = value
    return data


def mistyped(text, rng):
    start, end = rng.choice([each.span() for each in _TOKEN.finditer(text)] or [(0, 0)])
    key, token = rng.choice(KEYSTROKES), text[start:end]
    return text[:start] + rng.choice(["", key, token + key, token.strip('"'), token[:-1]]) + text[end:]


def versions(name, rng):
    data = SETTINGS
    for _ in range(STEPS // 3):
        data = restructured(rng.choice([data, data, SETTINGS]), rng)
        if name == SKILL:
            block = yaml.safe_dump({"hooks": data["hooks"]}, default_flow_style=rng.choice([False, None]))
            text = f"---\nname: tidy\n{block}---\nTidy up.\n"
        else:
            text = json.dumps(data, indent=rng.choice([None, 2]))
        for _ in range(3):
            yield text
            text = mistyped(text, rng)


async def look_around(editor, document, text, rng):
    """Every answer about the file. Each is a result, and never an error."""
    lines = text.split("\n")
    line = rng.randrange(len(lines))
    at = {"position": {"line": line, "character": rng.randint(0, len(lines[line]))}}
    whole = {"range": {"start": {"line": 0, "character": 0}, "end": {"line": len(lines), "character": 0}}}
    requests = {
        **dict.fromkeys(("completion", "hover", "definition"), at),
        **{name: {} for name in ("documentSymbol", "documentLink", "codeLens")},
        "inlayHint": whole,
        "codeAction": {**whole, "context": {"diagnostics": []}},
    }
    for name, params in requests.items():
        answer = await editor.response(editor.start(f"textDocument/{name}", textDocument=document, **params))
        assert "result" in answer, (name, params, answer)


async def diagnose(editor, document, version, text):
    editor.notices.clear()
    change = {"textDocument": {**document, "version": version}, "contentChanges": [{"text": text}]}
    editor.send(method="textDocument/didChange", params=change)

    def published():
        return [each["params"] for each in editor.notices if each["params"].get("version") == version]

    await eventually(lambda: published() or editor.reading.done())
    assert published(), "the server has ended"
    return [each["code"] for each in published()[0]["diagnostics"]]


@pytest.mark.parametrize("seed", [3])
@pytest.mark.parametrize("name", [CLAUDE, ABACUS, SKILL])
async def test_no_edit_ends_the_server_or_costs_another_files_deny(box, name, seed):
    rng, host = random.Random(f"{name} {seed}"), "abacus" if name == ABACUS else "claude"
    guard, path = box.write("guard.json", hooks("PreToolUse", "exit 2")), box.write(name, "")
    document = {"uri": path.as_uri()}
    async with start_server(box) as server:
        editor = server.editor
        editor.choice = NOT_NOW  # a random hook must never run
        attached = {"attach": [str(path)]} if name == SKILL else {}
        session = await server.open(editor, host=host, settings=[str(guard)], **attached)
        opened = {**document, "languageId": "json", "version": 0, "text": ""}
        editor.send(method="textDocument/didOpen", params={"textDocument": opened})
        for version, text in enumerate(list(versions(name, rng)), 1):
            try:
                path.write_text(text)
                assert "not-checked" not in await diagnose(editor, document, version, text)
                await look_around(editor, document, text, rng)
                assert "hooks" in await editor.call("hooks/list", sessionId=session)
                verdict = await editor.call(
                    "hooks/dispatch", sessionId=session, event="PreToolUse", input=BASH
                )
                assert verdict["decision"] == "block"
                assert "Traceback" not in server.log
            except BaseException as error:
                error.add_note(f"The file held {text!r}\n{server.log}")
                raise
