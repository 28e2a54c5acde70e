"""Completion, hover and the outline in flat, mixed and TOML hook files. `$0` marks the cursor."""

import json
import tomllib

import pytest

from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide.completion import complete
from hook_lsp.ide.hints import hints
from hook_lsp.ide.hover import hover
from hook_lsp.ide.navigation import links, outline
from hook_lsp.ide.scripts import HookScript
from hook_lsp.ide.scripts import complete as complete_script
from hook_lsp.ide.snippets import plain
from hook_lsp.scripts.surroundings import Surroundings
from tests.support import script

FLAT, MIXED, TOML = ".cursor/hooks.json", ".github/hooks/a.json", ".codex/config.toml"
GROUP = '[[hooks.PreToolUse]]\nmatcher = "Bash"\n'
HANDLER = '[[hooks.PreToolUse.hooks]]\ntype = "command"\n'
SCATTERED = f"""model = "m"
{GROUP}{HANDLER}command = "./a.sh"
[[hooks.Stop]]
[[hooks.Stop.hooks]]
type = "command"
command = "b"
timeout = 9
[tools]
x = 1
[[hooks.PreToolUse]]
hooks = [{{ type = "command", command = "c" }}]
[hooks.state.somewhere]
enabled = false
"""


def loaded(box, name, text):
    return load(identify(box.project / name, text), text)


def offered(box, name, marked):
    text = marked.replace("$0", "")
    return {x.label: x for x in complete(identify(box.project / name, text), text, marked.index("$0"))}


def accepted(box, name, marked, label):
    item, text = offered(box, name, marked)[label], marked.replace("$0", "")
    return text[: item.span.start] + plain(item.snippet) + text[item.span.end :]


def under(event, text):
    return f'{{"version": 1, "hooks": {{"{event}": [{text}]}}}}'


@pytest.mark.parametrize(
    ("name", "marked", "present", "absent"),
    [
        (FLAT, under("preToolUse", "$0"), {"command handler", "prompt handler"}, {"group"}),
        (FLAT, under("preToolUse", "{$0}"), {"command", "matcher", "failClosed"}, {"hooks"}),
        (FLAT, under("stop", '{"type": "prompt", $0}'), {"prompt", "model"}, {"command", "matcher"}),
        (FLAT, under("preToolUse", '{"matcher": "$0"}'), {"Shell", "MCP:.*"}, {"Bash"}),
        (FLAT, under("stop", '{"command": "$$0"}'), {"$CURSOR_PROJECT_DIR"}, set()),
        (MIXED, under("preToolUse", "$0"), {"command handler", "group"}, set()),
        (MIXED, under("preToolUse", "{$0}"), {"bash", "matcher", "hooks"}, set()),
        (MIXED, under("preToolUse", '{"bash": "x", $0}'), {"matcher", "timeoutSec"}, {"hooks"}),
        (MIXED, under("preToolUse", '{"hooks": [], $0}'), {"matcher"}, {"bash", "type"}),
        (MIXED, under("preToolUse", '{"hooks": [{$0}]}'), {"bash", "matcher"}, {"hooks"}),
        (MIXED, under("preToolUse", '{"matcher": "$0"}'), {"bash", ".*"}, {"*"}),
        (MIXED, under("PreToolUse", '{"matcher": "$0"}'), {"*"}, set()),
        (TOML, "[[$0", {"[[hooks.PreToolUse]]", "[[hooks.Stop]]"}, {"[[hooks.Stop.hooks]]"}),
        (TOML, GROUP + "[[ho$0]]", {"[[hooks.PreToolUse.hooks]]"}, {"[[hooks.Stop.hooks]]"}),
        (TOML, "[[hooks.PreToolUse]]\n$0", {"matcher", "hooks"}, {"command"}),
        (TOML, GROUP + HANDLER + "ti$0", {"timeout", "command"}, {"type", "if"}),
        (TOML, GROUP + HANDLER + "async = $0", {"true", "false"}, set()),
        (TOML, GROUP + HANDLER + "onFailure = $0", {"block"}, set()),
        (TOML, '[[hooks.PreToolUse]]\nmatcher = "Bash|$0"', {"apply_patch"}, {"Bash"}),
        (TOML, "[[hooks.PreToolUse]]\nmatcher = 'B$0", {"Bash"}, set()),
        (TOML, "[[hooks.Stop]]\nhooks = [{ type = 'command', $0 }]", {"command"}, {"type"}),
    ],
)
def test_completion(box, name, marked, present, absent):
    labels = offered(box, name, marked).keys()
    assert present <= labels
    assert not absent & labels


@pytest.mark.parametrize("marked", ["[tools]\n$0", 'model = "$0"', GROUP + "# a $0"])
def test_the_rest_of_a_toml_file_is_left_alone(box, marked):
    assert offered(box, TOML, marked) == {}


@pytest.mark.parametrize(
    ("name", "marked", "label"),
    [
        (FLAT, '{"version": 1, "hooks": {$0}}', "beforeShellExecution"),
        (FLAT, under("preToolUse", "$0"), "command handler"),
        (MIXED, '{"hooks": {$0}}', "subagentStart"),
        (MIXED, under("preToolUse", "$0"), "command handler"),
        (MIXED, under("preToolUse", "$0"), "group"),
        (TOML, "[[$0]]\n", "[[hooks.PreToolUse]]"),
        (TOML, GROUP + "[$0", "[[hooks.PreToolUse.hooks]]"),
        (TOML, GROUP + "$0", "hooks"),
        (TOML, "[hooks]\n$0", "Stop"),
    ],
)
def test_a_snippet_loads_as_one_hook(box, name, marked, label):
    file = loaded(box, name, accepted(box, name, marked, label).replace('""', '"true"'))
    assert ([each.label for each in file.hooks], file.findings) == (["true"], ())
    assert box.findings(file.source.path, file.document.tree.text) == []


def test_an_empty_file_gets_its_version(box):
    assert json.loads(accepted(box, FLAT, "$0", "hooks")) == {"version": 1, "hooks": {}}


def test_a_path_is_completed_inside_a_toml_string(box):
    box.write("project/bin/my guard.sh", script(""))
    text = accepted(box, TOML, GROUP + HANDLER + 'command = "sh bin/m$0 -v"', "my guard.sh")
    assert tomllib.loads(text)["hooks"]["PreToolUse"][0]["hooks"][0]["command"] == r"sh bin/my\ guard.sh -v"


@pytest.mark.parametrize(
    ("name", "marked", "expected"),
    [
        (FLAT, '{"hooks": {"st$0op": []}}', "follows Cursor's docs"),
        (FLAT, '{"hooks": {"before$0SubmitPrompt": []}}', '`"continue": false`'),
        (FLAT, under("stop", '{"command": "x", "fail$0Closed": true}'), "prints nothing"),
        (FLAT, under("beforeShellExecution", '{"matcher": "r$0m"}'), "anywhere in `command`"),
        (FLAT, under("beforeReadFile", '{"matcher": "e$0nv"}'), "never runs"),
        (FLAT, under("sessionStart", '{"matcher": "a$0b"}'), "undocumented"),
        (MIXED, under("preToolUse", '{"matcher": "ba$0.*", "bash": "x"}'), "must match all of"),
        (MIXED, under("preToolUse", '{"hooks": [{"bash": "x", "time$0outSec": 1}]}'), "**timeoutSec**"),
        (TOML, SCATTERED.replace("Stop.hooks", "St$0op.hooks"), "**Stop** in Codex"),
        (TOML, SCATTERED.replace("timeout", "time$0out"), "**timeout**"),
        (TOML, SCATTERED.replace('"Bash"', '"Ba$0sh"'), "**Bash**"),
    ],
)
def test_hover(box, name, marked, expected):
    assert expected in hover(loaded(box, name, marked.replace("$0", "")), marked.index("$0")).markdown


@pytest.mark.parametrize(
    ("name", "event", "line", "expected"),
    [
        (FLAT, "beforeShellExecution", "jq -r '.$0'", "command"),
        (FLAT, "beforeShellExecution", """echo '{"permission": "$0"}'""", "ask"),
        (FLAT, "beforeSubmitPrompt", """echo '{"$0"}'""", "continue"),
        (MIXED, "preToolUse", "jq -r '.$0'", "toolName"),
    ],
)
def test_a_script_is_offered_its_hosts_words(box, name, event, line, expected):
    hooks, marked = loaded(box, name, under(event, '{"command": "./a.sh"}')).hooks, f"#!/bin/sh\n{line}\n"
    text = HookScript(box.project / "a.sh", marked.replace("$0", ""), "shell", hooks, Surroundings())
    assert expected in [each.label for each in complete_script(text, marked.index("$0"))]


def shape_of(symbols):
    return [(each.name, shape_of(each.children) or each.detail) for each in symbols]


def test_the_outline_of_flat_and_grouped_entries(box):
    text = under(
        "preToolUse", '{"matcher": "bash", "bash": "a"}, {"matcher": "view", "hooks": [{"bash": "b"}]}'
    )
    assert shape_of(outline(loaded(box, MIXED, text).document)) == [
        ("preToolUse", [("a", "on bash"), ("view", [("b", "")])])
    ]


def test_the_outline_links_and_hints_of_scattered_tables(box):
    path, file = box.write("project/a.sh", script("#!/bin/sh")), loaded(box, TOML, SCATTERED)
    assert shape_of(outline(file.document)) == [
        ("PreToolUse", [("Bash", [("./a.sh", "command")]), ("*", [("c", "command")])]),
        ("Stop", [("*", [("b", "command")])]),
    ]
    assert [(SCATTERED[slice(*each.span)], each.path) for each in links(file)] == [("./a.sh", path)]
    lines = [SCATTERED[: each.offset].rpartition("\n")[2] for each in hints(file, {})]
    assert lines[::2] == ["[[hooks.PreToolUse.hooks]]", "timeout = 9"]
