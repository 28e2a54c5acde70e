"""Completion and hover in `hook-tests.toml`. A `‸` is the cursor."""

import tomllib

import pytest

from hook_lsp.config.test_files import parse_test_file
from hook_lsp.ide.snippets import plain
from hook_lsp.ide.test_file.completion import complete
from hook_lsp.ide.test_file.reading import hover

OTHER = '\n\n[[test]]\nread = "a"\nexpect = "pass"\n'
WHOLE = "[[test]] of a command"


def offers(box, marked):
    found = complete(box.project / "hook-tests.toml", marked.replace("‸", ""), marked.index("‸"))
    return {each.label: each for each in found}


@pytest.mark.parametrize(
    ("marked", "wanted", "unwanted"),
    [
        ("‸", ["hosts", "version", WHOLE], ["command"]),
        ("[[te‸", [WHOLE], ["hosts"]),
        ("[[‸]]", [WHOLE], ["hosts"]),
        ('hosts = ["claude", "‸', ["gemini"], ["claude"]),
        ("hosts = [\n  ‸\n]", ["gemini"], [WHOLE]),
        ("[[test]]\n‸", ["command", "event", "expect", WHOLE], ["hosts"]),
        ('[[test]]\ncommand = "x"\nex‸', ["expect", "cwd"], ["command", "write", "input", "content"]),
        ('[[test]]\nname = "open\nwrite = "x"\n‸', ["content"], ["input"]),
        ("[[test]]\nexpect = ‸", ["block", "ask", "allow", "pass"], [WHOLE]),
        ("[[test]]\nexpect = 'b‸", ["block"], []),
        ('[[test]]\nevent = "SessionEnd"\nexpect = "‸"', ["pass"], ["block", "ask"]),
        ('[[test]]\nmode = "‸" # why', ["plan"], []),
        ('[[test]]\nevent = "Se‸', ["SessionStart", "BeforeTool"], []),
        ('hosts = ["gemini"]\n[[test]]\ntool = "‸"', ["run_shell_command"], ["Bash"]),
        ('[[test]]\ntool = "Edit"\ninput = { file_path = "a", ‸', ["old_string"], ["file_path"]),
        ('[[test]]\ntool = "Edit"\ninput.replace_all = ‸', ["true"], []),
        ('[[test]]\ninput = { ‸ }\nevent = "SessionStart"', ["source"], ["session_id"]),
        ('[[test]]\nevent = "SessionStart"\n[test.input]\nsource = "‸"', ["resume"], []),
        ('[[test]]\nevent = "PostToolUse"\ninput = { tool_name = "‸', ["Write"], []),
        ('[[test]]\nevent = "PostToolUse"\ninput = { tool_name = "Read", tool_input = { ‸', ["offset"], []),
    ],
)
@pytest.mark.parametrize("after", ["", OTHER], ids=["last", "before another"])
def test_what_is_offered(box, marked, after, wanted, unwanted):
    for text in (marked + after, (marked + after).replace("\n", "\r\n")):
        labels = offers(box, text).keys()
        assert labels >= set(wanted)
        assert not labels & set(unwanted)


@pytest.mark.parametrize(
    "line", ["# ex‸", 'command = "git ‸"', 'expect = "block"‸', "env = { ‸ }", 'prompt = """\n‸\n"""']
)
def test_nothing_is_offered_in_free_text(box, line):
    assert offers(box, f"[[test]]\n{line}\n") == {}


def test_the_projects_own_hosts_narrow_the_names(box):
    box.write("project/.gemini/settings.json", {})
    assert offers(box, '[[test]]\nevent = "‸"').keys() & {"Stop", "AfterAgent"} == {"AfterAgent"}


@pytest.mark.parametrize(
    "marked",
    [
        "‸",
        "[[t‸]]",
        "[[test]]\nna‸",
        "[[test]]\nna‸me = 'x'",
        "[[test]]\nexpect = 'bl‸ok'",
        "[[test]]\nmode = p‸",
    ],
)
def test_whatever_is_accepted_leaves_valid_text(box, marked):
    text, found = marked.replace("‸", ""), offers(box, marked)
    assert found
    for label, each in found.items():
        tomllib.loads(after := text[: each.span.start] + plain(each.snippet) + text[each.span.end :])
        if label == WHOLE and "[[test]]" not in text:
            assert len(parse_test_file(box.project / "hook-tests.toml", after).tests) == 1


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("[[test]]\n[[te‸st]]", "the call never does"),
        ("[[test]]\nexp‸ect = 'pass'", "- `allow`: It runs with no question."),
        ("[[test]]\nexpect = 'pa‸ss'", "the mode may still ask"),
        ("[[test]]\nevent = 'Before‸Tool'", "**BeforeTool** in Gemini CLI"),
        ("[[test]]\ntool = 'Bash'\ninput = { time‸out = 1 }", "**timeout**"),
        ("hosts = ['gem‸ini']", "Gemini CLI"),
        ("[[test]]\ncommand = 'bl‸ock'", None),
    ],
)
def test_hover(box, marked, words):
    found = hover(box.project / "hook-tests.toml", marked.replace("‸", ""), marked.index("‸"))
    assert words in found.markdown if words else found is None


def test_no_offered_event_is_unknown_to_the_checks(box):
    for event in offers(box, '[[test]]\nevent = "‸"'):
        file = parse_test_file(
            box.project / "hook-tests.toml", f'[[test]]\nevent = "{event}"\nexpect = "pass"\n'
        )
        assert not [each for each in file.mistakes if each.span.start == len("[[test]]\nevent = ")], event
