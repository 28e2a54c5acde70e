"""Completion and hover in `permissions`. `$0` marks the cursor."""

import json
import re

import pytest
from lsprotocol import types

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide import snippets
from hook_lsp.ide.completion import complete
from hook_lsp.ide.hover import hover
from hook_lsp.syntax.json.edits import apply
from hook_lsp.syntax.tree import Edit
from tests.support import ABACUS, CLAUDE

USER = "home/.claude/settings.json"


def offers(box, marked, name=CLAUDE):
    """By label, the file after accepting that item."""
    text, offset = marked.replace("$0", ""), marked.index("$0")
    items = complete(identify(box.root / name, text), text, offset)
    return {
        x.label: json.loads(apply(text, [Edit(x.span, snippets.plain(x.snippet)), *x.also])) for x in items
    }


def in_list(text, answer="deny"):
    return f'{{"permissions": {{"{answer}": [{text}]}}}}'


def over(box, answer, rule, name=CLAUDE):
    text = in_list(json.dumps(rule), answer)
    return hover(load(identify(box.root / name, text), text), text.index("[") + 2).markdown


def test_keys_and_modes(box):
    assert offers(box, "{$0}")["permissions"] == {"permissions": {}}
    keys = offers(box, '{"permissions": {"deny": [], $0}}')
    assert {"allow", "ask", "defaultMode", "disableAutoMode"} <= set(keys) - {"deny"} == set(keys)
    assert "disableAutoMode" not in offers(box, '{"permissions": {$0}}', ABACUS)
    modes = offers(box, '{"permissions": {"defaultMode": "p$0"}}')
    assert modes["plan"] == {"permissions": {"defaultMode": "plan"}}


@pytest.mark.parametrize("name", ["project/.gemini/settings.json", "project/hooks/hooks.json"])
def test_a_file_without_rules_is_offered_none(box, name):
    box.write("project/.claude-plugin/plugin.json", {"name": "a"})
    assert "permissions" not in offers(box, '{"hooks": {}, $0}', name)


@pytest.mark.parametrize(
    ("typed", "label", "rule"),
    [
        ("$0", "WebSearch", "WebSearch"),
        ('"Ba$0"', "Bash(git push *)", "Bash(git push *)"),
        ('"Ra$0ed(a/**)"', "Read", "Read(a/**)"),
        ('"WebFetch($0"', "domain:example.com", "WebFetch(domain:example.com)"),
        ('"Agent(E$0)"', "Explore", "Agent(Explore)"),
        ('"Bash($0)"', "run_in_background:true", "Bash(run_in_background:true)"),
        ('"Edit(./s$0)"', "src/**", "Edit(./src/**)"),
        ('"Read(/src/$0"', "a.py", "Read(/src/a.py)"),
        ('"Read(~/$0)"', "notes/**", "Read(~/notes/**)"),
    ],
)
def test_a_rule_is_completed(box, typed, label, rule):
    box.write("project/src/a.py", "")
    box.write("home/notes/a", "")
    assert offers(box, in_list(typed))[label] == {"permissions": {"deny": [rule]}}


@pytest.mark.parametrize("answer", ["allow", "deny"])
@pytest.mark.parametrize("typed", ["$0", '"Write($0)"', '"Bash($0)"', '"Read($0)"'])
def test_no_offer_is_a_faulty_rule(box, answer, typed):
    for config in offers(box, in_list(typed, answer)).values():
        text = json.dumps(config)
        assert check(load(identify(box.root / CLAUDE, text), text)).findings == [], text


@pytest.mark.parametrize(
    ("answer", "rule", "covers", "misses"),
    [
        ("deny", "Bash(git push:*)", "`git push`, alone or with any arguments", "`sh -c`"),
        ("allow", "Bash(npm test)", "exactly the command `npm test`", "other commands of a line"),
        ("ask", "Bash(git * main)", "where `*` is any text", "another order"),
        ("deny", "Read(/keys/**)", "`<project>/keys/**`", "a path outside `<project>`"),
        ("deny", "Read(~/.ssh/**)", "`<home>/.ssh/**`", "opens the file by itself"),
        ("deny", "Edit(keys/**)", "at any depth", "reading it"),
        ("allow", "Edit(keys/**)", "(`<project>`). It applies", "a link"),
        ("deny", "Edit", "every call of `Edit`", "`Write`"),
        ("allow", "Write(*)", "in the working folders", "outside"),
        ("deny", "WebFetch(domain:a.test)", "`a.test`", "`www.a.test`"),
        ("ask", "mcp__notes", "every tool of the MCP server `notes`", "other name"),
        ("deny", "Agent(model:opus)", "whose `model` is `opus`", "leaves it out"),
    ],
)
def test_hover_says_what_a_rule_covers_and_what_it_does_not(box, answer, rule, covers, misses):
    before, after = over(box, answer, rule).split("**Does not cover**")
    assert box.expand(covers) in before
    assert box.expand(misses) in after


def test_one_slash_in_the_users_file_starts_beside_it(box):
    assert f"`{box.home}/.claude/keys/**`" in over(box, "deny", "Read(/keys/**)", USER)


def test_a_dead_rule_is_said_to_cover_nothing(box):
    assert over(box, "deny", "Write(a/**)").startswith("**Has no effect.**")
    assert "**Denies** editing" in over(box, "deny", "Write(a/**)", ABACUS)


@pytest.mark.parametrize("rule", ["Bash(`[a](b)` *)", "Read(/`[a](b))", "mcp__<b>[a]\n(b)"])
def test_a_rules_text_is_never_markup(box, rule):
    outside_code = re.sub(r"\\.|(`+).*?\1", "", over(box, "deny", rule))
    assert not re.search(r"[\[<]", outside_code)


async def test_an_editor_gets_the_finding_the_hover_and_the_offers(editor):
    text = in_list('"Raed(a)", "Bash(git *)"')
    [diagnostic] = await editor.diagnose(CLAUDE, text)
    assert diagnostic.code == "unknown-tool"
    document, position = editor.type(CLAUDE, text), types.Position(0, text.index("git"))
    shown = await editor.text_document_hover_async(types.HoverParams(document, position))
    assert "`git`, alone or with any arguments" in shown.contents.value
    offered = await editor.text_document_completion_async(types.CompletionParams(document, position))
    assert "git push *" in [each.label for each in getattr(offered, "items", offered)]
