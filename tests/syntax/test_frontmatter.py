"""What is said about broken frontmatter. Whether the host loads it is in the conformance cases."""

import pytest

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide.completion import complete
from hook_lsp.ide.hover import hover
from hook_lsp.syntax.json.edits import apply
from hook_lsp.syntax.yaml.frontmatter import parse_frontmatter

SKILL = "project/.claude/skills/a/SKILL.md"
HOOKS = "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: date\n"


@pytest.fixture
def loaded(box):
    return lambda text: load(identify(box.root / SKILL, text), text)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("wrong", "words", "right"),
    [
        ('description: "Safe" mode', "starts with a quote", "description: '\"Safe\" mode'"),
        ("description: 'It's safe'", "starts with a quote", 'description: "It\'s safe"'),
        ('description: "Safe', "never closed", 'description: "Safe"'),
        ('description: "C:\\data"', "backslash", "description: 'C:\\data'"),
        (
            "description: Use it.\n  Example: this\n# why",
            "colon",
            'description: "Use it. Example: this"\n# why',
        ),
        ("description: Use it:\n\n<example>", "not indented", 'description: "Use it: <example>"'),
        ("description: a --- b", "Three dashes", "description: a -- b"),
        ("description:a", "A space", "description: a"),
        (
            "description: >\n  a\nhint: [a] [b]",
            'not with "description"',
            'description: >\n  a\nhint: "[a] [b]"',
        ),
        ('hint: [a] [b]\ndescription: "a" b', '"description"', "hint: [a] [b]\ndescription: '\"a\" b'"),
    ],
)
def test_one_finding_says_why_and_its_fix_revives_the_hook(loaded, wrong, words, right, newline):
    text, fixed = (f"---\nname: a\n{each}\n{HOOKS}---\n".replace("\n", newline) for each in (wrong, right))
    [finding] = check(loaded(text)).findings
    assert (words in finding.message, finding.disables) == (True, "file")
    assert apply(text, finding.fixes[0].edits) == fixed
    assert (check(loaded(fixed)).findings, len(loaded(fixed).hooks)) == ([], 1)


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        (f"\n---\n{HOOKS}---\n", f"---\n{HOOKS}---\n"),
        (f"---\n{HOOKS}\n# Title\nText\n", f"---\n{HOOKS}---\n\n# Title\nText\n"),
        (f"---\n{HOOKS}...\n", f"---\n{HOOKS}---\n"),
    ],
)
def test_the_dashes_are_put_right(loaded, text, fixed):
    [finding] = check(loaded(text)).findings
    assert apply(text, finding.fixes[0].edits) == fixed


@pytest.mark.parametrize(
    "text",
    [
        '---\ndescription: "Safe" mode\n---\n',
        '---\ndescription: "Git" hooks: [a\n---\n',
        '---\ndescription: "Safe" mode\nhooks: {}\n---\n',
        '---\ndescription: "Safe" mode\ntags:\n  hooks: [a]\n---\n',
        f"---\ndescription: a\n---\n{HOOKS}---\n",
        f"---\ndescription: a\n\n```yaml\n{HOOKS}```\n\n---\n",
        f"---\ndescription: a\n\nWrite this:\n\n{HOOKS}",
        '---\ndescription: "Safe" mode\nHooks: these: and those\n---\n',
        f"# Title\n---\n{HOOKS}---\n",
        "---\ndescription: |\n  hooks:\n    - type: command\n---\n",
    ],
)
def test_a_file_without_hooks_has_no_finding(loaded, text):
    assert check(loaded(text)).findings == []


def test_pasted_json_that_is_not_indented_is_one_mistake(loaded):
    [finding] = check(loaded('---\nhooks: {\n"Stop": [],\n"Setup": []\n}\n---\n')).findings
    assert "must be indented" in finding.message


def test_dashes_inside_the_hooks_cut_them_short(loaded):
    file = loaded(f"---\n{HOOKS.replace('date', 'echo a --- b')}---\n")
    [finding] = check(file).findings
    assert (finding.disables, finding.fixes, [each.label for each in file.hooks]) == ("hook", (), ["echo a"])


def test_the_hooks_are_still_checked_below_a_broken_description(loaded):
    text = f'---\ndescription: "a" b\n{HOOKS.replace("Stop", "stop")}---\n'
    assert [each.code for each in check(loaded(text)).findings] == ["syntax-error", "unknown-event"]


@pytest.mark.parametrize(
    "text",
    [
        f"---\n{HOOKS}          time\n---\n",
        f"---\n{HOOKS}  Sess\n---\n",
        f'---\ndescription: "a\n{HOOKS}---\n',
        f"---\n{HOOKS}",
    ],
)
def test_half_typed_text_has_one_finding_and_still_hovers_and_completes(loaded, text):
    file = loaded(text)
    assert [each.code for each in check(file).findings] == ["syntax-error"]
    assert hover(file, text.index("Stop") + 1)
    assert "prompt" in [each.label for each in complete(file.source, text, text.index("command"))]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('"\\ud83e\\ude9d"', "🪝"),
        ("\U000f0041\x1b", "\U000f0041\x1b"),
        ("[a:]", ["a:"]),
        ("|\n  \ta", "\ta\n"),
    ],
)
def test_what_only_pyyaml_refuses_keeps_its_value(written, value):
    assert parse_frontmatter(f"---\nhooks: {written}\n---\n").root.data() == {"hooks": value}


def test_every_beginning_of_a_file_parses():
    text = f'\ufeff---\nname: "a" b\nx: &a [b,\n\tc] # --- \ny: >\n  a\n{HOOKS}          <<: *a\n---\n'
    for end in range(len(text)):
        for each in (text[:end], text[:end] + "\n---\n", text[:end] + text[end + 1 :]):
            spans = [error.span for error in parse_frontmatter(each).parse_errors]
            assert all(0 <= start < stop <= len(each) for start, stop in spans), each


def test_a_fault_in_an_anchor_is_reported_once(loaded):
    text = (
        "---\nhooks:\n  Stop:\n    - &a {hooks: [{type: command, command: date, nope: 1}]}\n    - *a\n---\n"
    )
    assert [each.code for each in check(loaded(text)).findings].count("unknown-field") == 1


@pytest.mark.parametrize(
    "text",
    [
        f"---\nname: a\n{HOOKS}---\n".replace("\n", "\r"),
        f"---\nname: a\n{HOOKS}---\n".replace("  ", "\xa0\xa0"),
        f"---\n---\nname: a\n{HOOKS}---\n",
        f"---\n---\n---\nname: a\n{HOOKS}---\n".replace("\n", "\r\n"),
        f"---\nname: a\n---\n\n---\n{HOOKS}---\n",
    ],
)
def test_hooks_that_only_look_like_frontmatter_are_fixed(loaded, text):
    [finding] = check(loaded(text)).findings
    fixed = loaded(apply(text, finding.fixes[0].edits))
    assert (finding.disables, len(fixed.hooks), fixed.findings) == ("file", 1, ())


@pytest.mark.parametrize(
    "body",
    [
        "---\nhooks:\n  pre: date\n---\n",
        f"{HOOKS}---\n",
        f"---\n```yaml\n{HOOKS}```\n---\n",
        HOOKS.replace(" ", "\xa0"),
    ],
)
def test_an_example_in_the_body_is_no_frontmatter(loaded, body):
    assert loaded(f"---\nname: a\n---\n{body}").findings == ()
