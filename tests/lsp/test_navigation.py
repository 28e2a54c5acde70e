"""Each feature in JSON and in frontmatter, with emoji and CRLF, in each position encoding."""

import json
import re

import pytest
from lsprotocol import types

from tests.client import edited, offset, start_editor
from tests.support import CLAUDE, command, hooks, script

LINE = "echo 😀é; bash ${CLAUDE_PROJECT_DIR}/é😀.sh"
HANDLERS = f'[{{"type": "command", "command": "{LINE}", "timeout": 90, "Async": false}}]'
JSON = f'{{\r\n"x": "😀", "hooks": {{"PreToolUse": [{{"matcher": "Bash", "hooks": {HANDLERS}}}]}}\r\n}}'
BLOCK = f"""---
name: 😀
hooks:
  PreToolUse:
    - matcher: Bash # 😀
      hooks:
        - type: command
          command: {LINE}
          timeout: 90
          Async: false

description: x
---
😀
""".replace("\n", "\r\n")
FLOW = f"---\r\nhooks: {{PreToolUse: [{{matcher: Bash, hooks: {HANDLERS}}}]}}\r\n---\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    ("name", "text"),
    [(CLAUDE, JSON), ("project/.claude/skills/a/SKILL.md", BLOCK), ("project/.claude/agents/a.md", FLOW)],
    ids=["settings", "skill", "subagent"],
)
async def test_every_feature(box, encoding, name, text):
    def under(where):
        return text[offset(text, where.start, encoding) : offset(text, where.end, encoding)]

    target = box.write("project/é😀.sh", script("#!/bin/sh\necho x >> ran\n")).as_uri()
    capabilities = types.ClientCapabilities(
        types.WorkspaceClientCapabilities(apply_edit=True),
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        text_document=types.TextDocumentClientCapabilities(
            document_symbol=types.DocumentSymbolClientCapabilities(hierarchical_document_symbol_support=True)
        ),
    )
    async with start_editor(box, capabilities) as editor:
        document = editor.save(name, text.encode())
        [link] = await editor.text_document_document_link_async(types.DocumentLinkParams(document))
        assert (under(link.range), link.target) == ("${CLAUDE_PROJECT_DIR}/é😀.sh", target)
        [place] = await editor.text_document_definition_async(
            types.DefinitionParams(document, link.range.end)
        )
        assert place.uri == target

        inside = types.Position(link.range.start.line, link.range.start.character + 4)
        hover = await editor.text_document_hover_async(types.HoverParams(document, inside))
        assert under(hover.range) == "${CLAUDE_PROJECT_DIR}"

        [event] = await editor.text_document_document_symbol_async(types.DocumentSymbolParams(document))
        [group] = event.children
        [handler] = group.children
        assert (event.name, group.name, handler.name) == ("PreToolUse", "Bash", LINE)
        assert under(group.selection_range).strip('"') == "Bash"
        assert under(handler.range).strip('{"}').removeprefix("type").endswith("false")

        inside = types.Position(group.selection_range.end.line, group.selection_range.end.character - 1)
        offers = await editor.text_document_completion_async(types.CompletionParams(document, inside))
        assert under(next(each for each in offers.items if each.label == "Bash").text_edit.range) == "Bash"

        [hint] = await editor.hints(document)
        assert hint.label == "s = 1 min 30 s"
        assert text[: offset(text, hint.position, encoding)].endswith(" 90")

        [typo] = [
            each for each in await editor.diagnose(name, text) if under(each.range).strip('"') == "Async"
        ]
        assert typo.code_description is None
        await editor.execute((await editor.actions(document, typo.range, ["quickfix"]))[0])
        assert edited(text, editor.edits[0], encoding) == re.sub(
            '"?Async"?' if ".md" in name else "Async", "async", text
        )

        editor.answers = ["Trust"]
        [run] = await editor.lenses(document)
        assert ((await editor.execute(run))["runs"][0]["status"], box.ran()) == ("completed", ["x"])


async def test_definition_from_anywhere_in_a_command_but_only_of_scripts_that_exist(box, editor):
    target = box.write("project/a.py", "").as_uri()
    text = json.dumps(hooks("Stop", "python3 a.py", "/bin/true", "./missing.sh"))
    document = editor.type(CLAUDE, text)

    async def target_at(word):
        at = types.Position(0, text.index(word))
        return [
            each.uri
            for each in await editor.text_document_definition_async(types.DefinitionParams(document, at))
            or ()
        ]

    assert [await target_at(word) for word in ("python3", "true", "missing", "Stop")] == [
        [target],
        [],
        [],
        [],
    ]


async def test_a_flat_outline_for_an_editor_that_has_no_other(box):
    async with start_editor(box, types.ClientCapabilities()) as editor:
        document = editor.type(CLAUDE, hooks("Stop", command("true")))
        found = await editor.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    assert [(each.name, each.container_name) for each in found] == [
        ("Stop", None),
        ("*", "Stop"),
        ("true", "*"),
    ]
