"""`check` on `hook-tests.toml`, and its schema."""

import json
import tomllib

import jsonschema
import pytest

from hook_lsp.config.test_files import find_test_files, read_test_file
from hook_lsp.syntax.json.edits import apply
from tests.support import CLAUDE, ROOT, hooks

FILE = "project/hook-tests.toml"
SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "schemas/hook-tests.json").read_text("utf-8")))
SOUND = """\
version = 1
hosts = ["claude", "gemini"]

[[test]]
name = "No förce pushes"
command = ["git push --force", "git push -uf"]
expect = "block"
reason = "force"
cwd = "src"
mode = "plan"
env.CI = "1"

[[test]]
write = ".env"
content = ""
expect = "ask"

[[test]]
event = "SessionStart"
input = { source = "startup" }
context = "On branch"

[[test]]
event = "AfterTool"
expect = "pass"
[test.input]
tool_name = "write_file"
tool_input = { file_path = "a.py" }

[[test]]
tool = "mcp__db__query"
input = { anything = [1] }
expect = "allow"
"""
MISTAKE, NOTHING, NAME = "test-mistake", "test-checks-nothing", "test-unknown-name"


def text_of(short):
    """Lines are parted by `;`, and the first `>` starts a test."""
    return short.replace("> ", "[[test]]; ", 1).replace("; ", "\n") + "\n"


# The file, the code, the line, a part of the message, and what the fix leaves in the text.
MISTAKES = [
    ('> command = "x"; expect = block', "syntax-error", 3, "needs quotes", 'expect = "block"'),
    ('> command = "x; expect = "block"', "syntax-error", 2, "no closing quote", None),
    ('> command = "a"; command = "b"; expect = "ask"', "syntax-error", 3, "already set", None),
    ('> command\xa0= "x"; expect = "ask"', "syntax-error", 2, "no-break space", None),
    ('> command = \u201cx\u201d; expect = "ask"', "syntax-error", 2, "curly quote", None),
    ('> tool = "Bash"; input.command = ["a"]; expect = "ask"', MISTAKE, 3, "be a string, not a list", None),
    ('> comand = "x"; expect = "block"', MISTAKE, 2, '"command"?', 'command = "x"'),
    ('> command = "x"; outcome = "block"', MISTAKE, 3, '"expect"?', 'expect = "block"'),
    ('> command = "x"; expect = "block"; zzz = 1', MISTAKE, 4, "It has name,", None),
    ('> command = "x"; expect = "deny"', MISTAKE, 3, 'not "deny"', 'expect = "block"'),
    ('> command = "x"; expect = "blocked"', MISTAKE, 3, 'not "blocked"', 'expect = "block"'),
    ('> command = "x"; expect = ["block"]', MISTAKE, 3, "not a list", None),
    ('> command = ["x", 5]; expect = "ask"', MISTAKE, 2, "must be a string", '["x", "5"]'),
    ('> command = "x"; expect = "ask"; env = { CI = true }', MISTAKE, 4, "must be a string", '"true"'),
    ('> command = "x"; expect = "ask"; env = { "A=B" = "" }', MISTAKE, 4, "name of a variable", None),
    ('> command = "x"; expect = "ask"; mode = "accept-edits"', MISTAKE, 4, '"mode"', '"acceptEdits"'),
    ('> command = "x"; expect = "ask"; hosts = ["claude"]', MISTAKE, 4, "above the first test", None),
    ('> command = "x"; write = "y"; expect = "ask"', MISTAKE, 3, "one subject", None),
    ('> event = "PreToolUse"; tool = "Bash"; expect = "ask"', MISTAKE, 3, "event's input", None),
    ('> command = "x"; input = {}; expect = "ask"', MISTAKE, 3, "goes with", None),
    ('> read = "x"; content = "y"; expect = "ask"', MISTAKE, 3, "goes with", None),
    ('> tool = "mcp__a__b"; input.n = nan; expect = "ask"', MISTAKE, 3, "no such number", None),
    ('hosts = ["cluade"]; > read = "x"; expect = "ask"', MISTAKE, 1, "cluade", '["claude"]'),
    ('hosts = "claude"; > read = "x"; expect = "ask"', MISTAKE, 1, "a list", '["claude"]'),
    ('version = 2; > anything = "goes"', MISTAKE, 1, "reads version 1", None),
    ('[test]; read = "x"; expect = "ask"', MISTAKE, 1, "two brackets", "[[test]]"),
    (
        '[[tests]]; read = "x"; expect = "ask"; [[tests]]; read = "y"; reason = "z"',
        MISTAKE,
        1,
        "tests",
        "[[test]]",
    ),
    ('command = "x"; expect = "ask"', MISTAKE, 1, "Put [[test]] above", None),
    ("test = [1]", MISTAKE, 1, "[[test]]", None),
    ('> expect = "block"', NOTHING, 1, "tries nothing", None),
    ('> command = "x"', NOTHING, 1, "checks nothing", None),
    ('> command = []; expect = "block"', NOTHING, 2, "empty list", None),
    ('> command = ["x", ""]; expect = "block"', NOTHING, 2, "is empty", None),
    ('> command = "x"; reason = ""', NOTHING, 3, "Any text", None),
    ('hosts = []; > read = "x"; expect = "ask"', NOTHING, 1, "no test would run", None),
    ('> event = "SessionEnd"; expect = "block"; reason = "x"', NOTHING, 3, "cannot be blocked", None),
    ('> prompt = "x"; expect = "ask"', NOTHING, 3, "question", None),
    ('hosts = ["gemini"]; > command = "x"; context = "y"', NOTHING, 4, "tells the model nothing", None),
    ('> event = "sessionStart"; context = "x"', NAME, 2, "No host in use has", '"SessionStart"'),
    ('hosts = ["gemini"]; > event = "Stop"; expect = "block"', NAME, 3, "Gemini CLI has no", '"AfterAgent"'),
    ('hosts = ["gemini"]; > tool = "Bash"; expect = "block"', NAME, 3, "has no tool", '"run_shell_command"'),
    ('> tool = "Bash"; input = { cmd = "x" }; expect = "block"', NAME, 3, "no input", "{ command ="),
    ('> event = "PreToolUse"; input.toolInput = {}; expect = "ask"', NAME, 3, "no input", "input.tool_input"),
    ('> event = "PreToolUse"; input.tool_name = "bash"; expect = "ask"', NAME, 3, "tool", '"Bash"'),
    ('> event = "SessionStart"; input.source = "start-up"; context = "x"', NAME, 3, "value", '"startup"'),
    (
        '> event = "PostToolUse"; input = { tool_name = "Write", tool_input.path = "a" }; expect = "pass"',
        NAME,
        3,
        '"file_path"?',
        "tool_input.file_path",
    ),
]


@pytest.mark.parametrize(("short", "code", "line", "words", "fixed"), MISTAKES, ids=[x[0] for x in MISTAKES])
def test_one_mistake_is_one_error_on_its_line(box, short, code, line, words, fixed):
    [found] = box.findings(FILE, text := text_of(short))
    assert (found["code"], found["line"], found["severity"]) == (code, line, "error")
    assert words in found["message"]
    [mistake] = read_test_file(box.root / FILE).mistakes
    assert (mistake.line, bool(mistake.fixes)) == (line, bool(fixed))
    if fixed:
        assert fixed in (after := apply(text, mistake.fixes[0].edits))
        assert box.findings(FILE, after) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_it_is_read_and_fixed_however_it_was_saved(box, encoding, ending):
    sound = SOUND.replace("\n", ending)
    path = box.write(FILE, sound.replace('expect = "ask"', 'Expect = "ASK"').encode(encoding))
    assert [(each["line"], each["column"]) for each in box.findings(FILE)] == [(16, 1)]
    assert (box.cli("check", "--fix").code, path.read_bytes()) == (0, sound.encode(encoding))
    file = read_test_file(path)
    assert (file.mistakes, file.warnings, [each.name for each in file.hosts]) == (
        (),
        (),
        ["claude", "gemini"],
    )
    assert [(each.line, each.name, each.kind) for each in file.tests][:3] == [
        (4, "No förce pushes", "command"),
        (13, "write .env", "write"),
        (18, "SessionStart", "event"),
    ]
    assert (file.tests[0].env, file.tests[3].input["tool_input"]) == ({"CI": "1"}, {"file_path": "a.py"})


def test_a_name_that_a_newer_host_may_have_is_a_warning_that_can_be_silenced(box):
    text = text_of('> tool = "Teleport"; expect = "block"')
    assert [each["severity"] for each in box.findings(FILE, text)] == ["warning"]
    assert len(read_test_file(box.root / FILE).tests) == 1
    assert box.findings(FILE, text.replace('port"', f'port"  # hook-lsp: ignore[{NAME}]')) == []
    box.write(FILE, text)
    assert "Added 1 ignore" in box.cli("check", "--add-ignores").err
    assert box.cli("check", "--format", "json").json["findings"] == []
    box.write("project/.hook-lsp.toml", 'tools = ["Teleport"]')
    assert box.findings(FILE) == []


def test_a_mistake_spoils_only_its_own_test(box):
    file = read_test_file(box.write(FILE, SOUND.replace('write = ".env"', 'write = ".env')))
    assert ([each.line for each in file.mistakes], len(file.tests)) == ([14], 4)


def test_the_files_below_a_folder_are_found_with_their_projects(box):
    box.write(CLAUDE, hooks("Stop", "true"))
    box.write("project/.gitignore", "build/\n")
    box.write("project/plugin/.claude-plugin/plugin.json", {"name": "p"})
    for folder in ("tests", "plugin", "build", "node_modules/x"):
        box.write(f"project/{folder}/hook-tests.toml", SOUND)
    found = map(read_test_file, find_test_files(box.project))
    assert [each.project for each in found] == [box.project / "plugin", box.project]
    assert "Checked 1 hook file and 2 test files: no findings." in box.cli("check").out
    box.write("project/.hook-lsp.toml", 'exclude = ["plugin/"]')
    assert "and 1 test file:" in box.cli("check").out


def test_the_schema_takes_a_sound_file_and_refuses_what_it_can_tell():
    SCHEMA.validate(tomllib.loads(SOUND))
    needs_more = ("name of", "no such", "cannot be", "question", "tells the", "be a string, not")
    for short, code, _, words, _ in MISTAKES:
        if code in (MISTAKE, NOTHING) and not words.startswith(needs_more):
            assert not SCHEMA.is_valid(tomllib.loads(text_of(short))), short
