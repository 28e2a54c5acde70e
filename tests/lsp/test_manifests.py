"""A plugin's manifest and a marketplace's file, in an editor. `$0` marks the cursor."""

import json

import pytest
from lsprotocol import types

from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide.completion import complete
from hook_lsp.ide.hover import hover
from hook_lsp.ide.navigation import links, outline
from tests.support import eventually, hooks, script

MANIFEST = "project/.claude-plugin/plugin.json"
CATALOGUE = "project/.claude-plugin/marketplace.json"
RUNS_SCRIPT = hooks("Stop", '"${CLAUDE_PLUGIN_ROOT}/log.sh"')


def market(*entries):
    return {"name": "m", "owner": {"name": "o"}, "plugins": entries}


def loaded(box, name, content):
    text = json.dumps(content)
    return load(identify(box.root / name, text), text)


@pytest.mark.parametrize(
    ("name", "marked", "label"),
    [
        (MANIFEST, '{"hooks": {"$0"}}', "PreToolUse"),
        (MANIFEST, '{"hooks": ["./a.json", {"$0"}]}', "PreToolUse"),
        (MANIFEST, '{"hooks": [{"PreToolUse": [{"matcher": "$0"}]}]}', "Bash"),
        (MANIFEST, '{"hooks": {}, "$0"}', "userConfig"),
        (CATALOGUE, '{"plugins": [{"hooks": {"Stop": [{"hooks": [{"$0"}]}]}}]}', "command"),
        (CATALOGUE, '{"plugins": [{"hooks": {}, "$0"}]}', "source"),
        (
            CATALOGUE,
            '{"plugins": [{"source": "./a", "hooks": {"Stop": [{"hooks": '
            '[{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/$0"}]}]}}]}',
            "log.sh",
        ),
    ],
)
def test_completion(box, name, marked, label):
    box.write("project/a/log.sh", script("#!/bin/sh\n"))
    text = marked.replace("$0", "")
    items = complete(identify(box.root / name, text), text, marked.index("$0"))
    assert label in [each.label for each in items]


def test_hover_and_outline_in_each_entry(box):
    file = loaded(box, CATALOGUE, market(*({"name": name, "source": "./", **RUNS_SCRIPT} for name in "ab")))
    assert [(each.name, each.detail) for each in outline(file.document)] == [("Stop", "a"), ("Stop", "b")]
    at = file.document.tree.text.rindex("Stop")
    plain = loaded(box, "project/hooks/hooks.json", RUNS_SCRIPT)
    assert hover(file, at).markdown == hover(plain, plain.document.tree.text.index("Stop")).markdown


def test_a_manifest_links_to_its_hook_files(box):
    path = box.write("project/a.json", RUNS_SCRIPT)
    file = loaded(box, MANIFEST, {"name": "x", "hooks": ["./a.json", "./none.json"]})
    assert [each.path for each in links(file)] == [path]


async def test_a_lens_runs_the_hook_of_its_own_entry(box, editor):
    for name in "ab":
        box.write(f"project/{name}/log.sh", script(f"#!/bin/sh\necho {name} >> <project>/ran\n"))
    entries = [{"name": name, "source": f"./{name}", **RUNS_SCRIPT} for name in "ab"]
    entries += [{"name": "far", "source": {"source": "github", "repo": "o/far"}, **RUNS_SCRIPT}]
    entries += [{"name": "broken", "source": "./a", "version": 1, **RUNS_SCRIPT}]
    editor.answers = ["Trust"]
    a, b, far, broken = await editor.lenses(editor.save(CATALOGUE, market(*entries)))
    for lens in (b, a):
        await editor.execute(lens)
    assert "are not here" in (await editor.execute(far))["warnings"][0]
    assert "does not load" in (await editor.execute(broken))["warnings"][0]
    assert (box.ran(), len(editor.questions)) == (["b", "a"], 1)


async def test_an_open_file_is_a_hook_file_while_a_manifest_names_it(box, editor):
    box.write(MANIFEST, {"name": "x"})
    document = editor.save("project/config/guards.json", hooks("PreToolUse", "true", matcher="bash"))
    params = types.DocumentSymbolParams(document)
    assert not await editor.text_document_document_symbol_async(params)
    box.write(MANIFEST, {"name": "x", "hooks": "./config/guards.json"})
    await eventually(lambda: editor.codes(document) == ["dead-matcher"])
    box.write(MANIFEST, {"name": "x"})
    await eventually(lambda: not editor.codes(document))
