import pytest

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import stamp
from hook_lsp.checks.options import options_for
from tests.support import CLAUDE, command, hooks

TOML = "project/.hook-lsp.toml"
SLOW = hooks("Stop", command("true", timeout_ms=5000))


@pytest.mark.parametrize(
    ("level", "severities", "code"), [("error", ["error"], 1), ("hint", ["hint"], 0), ("off", [], 0)]
)
def test_a_code_takes_the_severity_that_is_set(box, level, severities, code):
    box.write(TOML, f'version = 1\n[severity]\nunknown-field = "{level}"\n')
    assert [each["severity"] for each in box.findings(CLAUDE, SLOW)] == severities
    assert box.cli("check", "--strict").code == code


def test_an_extra_tool_is_no_typo(box):
    assert [each["code"] for each in box.findings(CLAUDE, hooks("PostToolUse", "true", matcher="Bashh"))] == [
        "dead-matcher"
    ]
    box.write(TOML, 'tools = ["Bashh"]')
    assert box.findings(CLAUDE) == []


def test_a_path_gets_its_host_by_the_last_pattern_that_matches(box):
    box.write(TOML, '[hosts]\n"templates/*.json" = "claude"\n"./templates/abacus.json" = "abacus"\n')
    for name in ("templates/claude.json", "templates/abacus.json", "other/templates/abacus.json"):
        box.write(f"project/{name}", hooks("PostToolBatch", "true"))
    found = box.cli("check", "--format", "json").json["findings"]
    assert [(each["path"], each["code"]) for each in found] == [
        ("templates/abacus.json", "unsupported-event")
    ]
    assert "Checked 2 hook files" in box.cli("check").out
    assert box.findings("project/templates/abacus.json", None, "--host", "claude") == []


def test_no_file_outside_the_repository_adds_to_its_own_and_the_editor_overrides_it(box):
    (box.project / ".git").mkdir()
    box.write(".hook-lsp.toml", 'tools = ["Far"]')
    near = box.write(TOML, 'tools = ["Near"]\n[severity]\ncomment = "off"\ndead-if = "hint"')
    editor = {"tools": ["Mine"], "severity": {"comment": "error"}, "hosts": {"ci/*.json": "abacus"}}
    options = options_for(box.root / CLAUDE, editor)
    assert options.tools == ("Near", "Mine")
    assert options.severity == {"comment": "error", "dead-if": "hint"}
    assert options.host_of(box.project / "a/ci/b.json").name == "abacus"
    assert options.host_of(box.project / "b.json") is None
    assert options.seen == {box.project / ".claude/.hook-lsp.toml": None, near: stamp(near)}


def test_a_nested_file_adds_to_those_above(box):
    box.write(".hook-lsp.toml", 'tools = ["Outside"]')
    (box.project / ".git").mkdir()
    assert options_for(box.root / CLAUDE).tools == ("Outside",)
    box.write(TOML, 'tools = ["Top"]\nexclude = ["a/*.json"]\n[severity]\ncomment = "off"\ndead-if = "hint"')
    box.write(
        "project/a/.hook-lsp.toml", 'tools = ["A"]\nexclude = ["!b.json"]\n[severity]\ncomment = "error"'
    )
    options = options_for(box.project / "a/b.json")
    assert options.tools == ("Top", "A")
    assert options.severity == {"comment": "error", "dead-if": "hint"}
    assert [options.excludes(box.project / name) for name in ("a/b.json", "a/c.json")] == [False, True]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_may_be_saved_on_windows(box, encoding):
    box.write(TOML, '# Привет\r\n[severity]\r\nunknown-field = "off"\r\n'.encode(encoding))
    assert box.findings(CLAUDE, SLOW) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[severity", "is not valid TOML"),
        ("version = 2\nnew = 1", "reads version 1, not 2"),
        ("[severities]", 'no option "severities". Did you mean "severity"?'),
        ('severity = "off"', '"severity" must be a table'),
        ('[severity]\ndead-macher = "off"', 'no code "dead-macher". Did you mean "dead-matcher"?'),
        ('[severity]\ncomment = "warn"', 'no severity "warn". Did you mean "warning"?'),
        ("[severity]\ncomment = false", "Choose error, warning, information, hint or off."),
        ('[severity]\ntools = ["A"]', '"tools" must come before the first [heading]'),
        ('[hosts]\ntools = ["A"]', '"tools" must come before the first [heading]'),
        ('tools = "A"', '"tools" must be a list of names'),
        ('[hosts]\n"a.json" = "claud"', 'no host "claud". Did you mean "claude"?'),
        ('[hosts]\na.json = "claude"', "needs quotes"),
        ('exclude = "vendor"', '"exclude" must be a list of patterns'),
        ('exclude = ["a", "!"]', "has a pattern that is not valid"),
        ('[[ignore]]\ncode = "comment"\nexclude = ["a"]', '"exclude" must come before the first [heading]'),
        ('[ignore]\ncode = "comment"', "two brackets"),
        ('ignore = ["comment"]', "an [[ignore]] must be a table"),
        ('[[ignore]]\npath = "a"', 'needs a "code"'),
        ('[[ignore]]\ncode = "stop-lop"', 'Did you mean "stop-loop"?'),
        ('[[ignore]]\ncode = "comment"\npaths = "a"', 'Did you mean "path"?'),
        ('[[ignore]]\ncode = "comment"\ncommand = ""', '"command" of an [[ignore]] must be a text'),
    ],
)
def test_a_bad_file_stops_the_check_and_names_the_cause_once(box, text, cause):
    path = box.write(TOML, text)
    box.write(CLAUDE, SLOW)
    box.write("project/.abacusai/config.json", SLOW)
    done = box.cli("check")
    assert done.code == 2
    assert done.err.startswith(f"hook-lsp: {path}")
    assert done.err.count(cause) == 1
    assert "no findings" not in done.out


def test_bad_editor_settings_are_named_as_such(box):
    with pytest.raises(InputError, match=r'editor.*no option "tool"'):
        options_for(box.root / CLAUDE, {"tool": []})
