import json
import tomllib

import pytest

from hook_lsp.checks import check
from hook_lsp.checks.options import Options
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from tests.support import ABACUS, CLAUDE, command, hooks, script, together

TOML = "project/.hook-lsp.toml"
LOCAL = "project/.claude/settings.local.json"
SKILL = "project/.claude/skills/tidy/SKILL.md"
GUARD = hooks("PreToolUse", '"$CLAUDE_PROJECT_DIR"/guard.sh', matcher="Bash")
TWO_FAULTS = """#!/bin/sh
input=$(cat)
case $input in *mkfs*) echo 'Refused: no mkfs' >&2
{}
exit 1;; {}
*shred*) echo 'Refused: no shred' >&2
exit 1;;
esac
"""


def slow(line):
    return command(line, timeout=30000)


def ignore(code, **keys):
    return "[[ignore]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in {"code": code, **keys}.items())


def found(box, *arguments):
    findings = box.cli("check", "--format", "json", *arguments).json["findings"]
    return [(each["path"].rpartition("/")[2], each["line"], each["code"]) for each in findings]


def codes(box, *arguments):
    return [code for *_, code in found(box, *arguments)]


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ({}, 0),
        ({"path": ".claude/settings.json", "reason": "Slow on purpose"}, 1),
        ({"path": "./.claude/"}, 1),
        ({"path": "**/*.json"}, 0),
        ({"command": "date"}, 1),
        ({"path": ".claude/settings.json", "command": "date"}, 2),
    ],
)
def test_an_ignore_silences_what_it_names(box, keys, left):
    box.write(CLAUDE, hooks("Stop", slow("true"), slow("date")))
    box.write(ABACUS, hooks("Stop", slow("date")))
    box.write(TOML, ignore("timeout-unit", **keys))
    assert codes(box) == ["timeout-unit"] * left


def test_a_command_also_names_its_group_and_its_event(box):
    dead = [hooks("PreToolUse", line, matcher="bash") for line in ("true", "date")]
    box.write(CLAUDE, together(*dead, hooks("Stopp", "true")))
    box.write(TOML, ignore("dead-matcher", command="true") + ignore("unknown-event", command="true"))
    assert found(box) == [("settings.json", 14, "dead-matcher")]


@pytest.mark.parametrize(
    ("above", "beside", "lines"),
    [
        ("", "", [5, 7]),
        ("# hook-lsp: ignore[exit-one]", "", [7]),
        ("", "# on purpose, hook-lsp: ignore[missing-program, exit-one]", [7]),
        (": 'hook-lsp: ignore[exit-one]'", "", [5, 7]),
    ],
)
def test_a_comment_silences_one_place_in_a_script(box, above, beside, lines):
    box.write("project/guard.sh", script(TWO_FAULTS.format(above, beside)))
    [finding] = box.findings(CLAUDE, GUARD)
    assert [each["line"] for each in finding["related"]] == lines
    assert finding["message"].startswith(f"guard.sh:{lines[0]}: ")


def test_an_ignore_may_name_the_script(box):
    box.write("project/guard.sh", script(TWO_FAULTS.format("", "")))
    box.write(CLAUDE, GUARD)
    box.write(TOML, ignore("exit-one", path="guard.sh"))
    assert found(box) == []
    box.write("project/guard.sh", script(TWO_FAULTS.format("", "").replace("exit 1", "exit 2")))
    assert found(box) == [(".hook-lsp.toml", 1, "unused-ignore")]


def test_comments_in_frontmatter_stack_and_the_body_has_none(box):
    comments = "".join(f"          # hook-lsp: ignore[{each}]\n" for each in ("timeout-unit", "dead-if", "x"))
    handler = f"        - type: command\n          command: date\n{comments}          timeout: 30000\n"
    path = box.write(
        SKILL, f"---\nhooks:\n  Stop:\n    - hooks:\n{handler}---\n# hook-lsp: ignore[comment]\n"
    )
    assert found(box) == [("SKILL.md", 8, "unused-ignore"), ("SKILL.md", 9, "unused-ignore")]
    file = load(identify(path, path.read_text()), path.read_text())
    assert [each.code for each in check(file, Options()).findings] == ["timeout-unit"]


def test_an_unused_ignore_is_a_hint_once_all_that_it_could_match_is_checked(box):
    box.write(CLAUDE, hooks("Stop", "true"))
    box.write(ABACUS, hooks("Stop", slow("true")))
    entries = [
        ignore("timeout-unit"),
        ignore("dead-matcher"),
        ignore("timeout-unit", path=".claude/settings.json"),
        ignore("timeout-unit", path="gone/.claude/settings.json"),
        ignore("timeout-unit", path=".claude/settings.local.json"),
        ignore("missing-program"),
        "# hook-lsp: ignore[unused-ignore]\n" + ignore("dead-if"),
    ]
    box.write(TOML, "".join(entries))
    assert found(box) == [(".hook-lsp.toml", line, "unused-ignore") for line in (3, 5, 8)]
    assert box.cli("check", "--strict").code == 0
    for part in (box.root / CLAUDE,), (".claude",), ("--host", "claude"):
        assert found(box, *part) == [(".hook-lsp.toml", 5, "unused-ignore")]


@pytest.mark.parametrize("content", [hooks("Stop", "ruby gate.rb"), '{"hooks": {"Stop": [{'])
def test_an_ignore_for_what_was_not_read_is_not_unused(box, content):
    box.write("project/gate.rb", "exit 2\n")
    box.write(CLAUDE, content)
    box.write(TOML, ignore("stop-loop"))
    assert "unused-ignore" not in codes(box)


def test_a_script_s_comment_is_unused_only_if_no_hook_needs_it(box):
    text = "#!/bin/sh\necho 'Run the tests first' >&2\nexit 2 # hook-lsp: ignore[stop-loop]\n"
    box.write("project/guard.sh", script(text))
    box.write(CLAUDE, GUARD)
    assert found(box) == [("guard.sh", 3, "unused-ignore")]
    assert found(box, box.root / CLAUDE) == []
    box.write(LOCAL, hooks("Stop", '"$CLAUDE_PROJECT_DIR"/guard.sh'))
    assert found(box) == []


def test_fix_leaves_an_ignored_finding_and_the_command_that_names_it(box):
    box.write("project/a.sh", script("#!/bin/sh\n"))
    line = "$CLAUDE_PROJECT_DIR/a.sh"
    path = box.write(CLAUDE, together(hooks("stop", "true"), hooks("SessionEnd", command(line, colour=1))))
    before = path.read_text()
    box.write(TOML, ignore("unknown-event") + ignore("unknown-field", command=line))
    assert codes(box, "--fix") == ["unquoted-variable"]
    assert path.read_text() == before


def test_exclude_keeps_a_search_out_but_not_what_is_named(box):
    for folder in ("vendor/x", "examples", "src/examples"):
        box.write(f"project/{folder}/.claude/settings.json", hooks("Stopp", "true"))
    box.write("project/vendor/.hook-lsp.toml", "[not toml")
    box.write(TOML, 'exclude = ["vendor/", "/examples"]')
    done = box.cli("check", "--format", "json")
    assert ([each["path"] for each in done.json["findings"]], done.err) == (
        ["src/examples/.claude/settings.json"],
        "",
    )
    assert codes(box, "examples") == codes(box, "examples/.claude/settings.json") == ["unknown-event"]


def test_add_ignores_is_narrow_and_can_be_repeated(box):
    odd = 'echo "it\'s \\\\ é\x7f"\n:'
    box.write(CLAUDE, hooks("SessionEnd", command(odd, colour=1), command("date", colour=1)))
    box.write("project/[id]/.claude/settings.json", '{"hooks": {},}')
    box.write(LOCAL, hooks("Stop", slow("TOKEN=secret true")))
    done = box.cli("check", "--add-ignores", "--strict")
    assert (done.code, done.err) == (0, "hook-lsp: Added 4 ignores to .hook-lsp.toml.\n")
    written = (box.root / TOML).read_text()
    assert tomllib.loads(written)["ignore"] == [
        {"code": "unknown-field", "path": ".claude/settings.json", "command": odd},
        {"code": "unknown-field", "path": ".claude/settings.json", "command": "date"},
        {"code": "timeout-unit", "path": ".claude/settings.local.json"},
        {"code": "trailing-comma", "path": r"\[id\]/.claude/settings.json"},
    ]
    assert found(box, "--add-ignores") == []
    assert (box.root / TOML).read_text() == written
    box.write(CLAUDE, hooks("SessionEnd", *(command(each, colour=1) for each in ("true", "date", odd))))
    assert found(box) == [("settings.json", 9, "unknown-field")]


@pytest.mark.parametrize(
    ("before", "encoding"),
    [
        ('# Ours\r\n[severity]\r\ncomment   = "off" # why', "utf-16"),
        ('ignore = [{ code = "dead-if" }] # ours\n[severity]\n', "utf-8"),
        ("ignore = []", "utf-8-sig"),
    ],
)
def test_add_ignores_loses_nothing(box, before, encoding):
    box.write(CLAUDE, hooks("Stop", slow("true")))
    path = box.write(TOML, before.encode(encoding))
    assert set(codes(box, "--add-ignores")) <= {"unused-ignore"}
    after = path.read_bytes().decode(encoding)
    start, bracket, rest = before.partition("ignore = [")
    assert after.startswith(start + bracket)
    assert after.endswith(rest)
    assert after.count("\r\n") in (0, after.count("\n"))


def test_a_new_options_file_goes_to_the_top_of_the_repository(box, monkeypatch):
    (box.project / ".git").mkdir()
    box.write("project/app/.claude/settings.json", hooks("Stop", slow("true")))
    monkeypatch.chdir(box.project / "app")
    assert codes(box, "--add-ignores") == []
    assert 'path = "app/.claude/settings.json"' in (box.root / TOML).read_text()
