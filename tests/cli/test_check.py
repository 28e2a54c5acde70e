import json
import os
import subprocess
import sys

import yaml

from tests.support import ABACUS, CLAUDE, ROOT, command, hooks, script

TYPO = json.dumps(hooks("stop", "true"), indent=2)
GUARD = hooks("PreToolUse", '"$CLAUDE_PROJECT_DIR"/guard.sh', matcher="Write")


def test_the_exit_code_follows_the_worst_finding(box):
    box.write(CLAUDE, hooks("Stop", command("true", timeout_ms=5)))
    assert (box.cli("check").code, box.cli("check", "--strict").code) == (0, 1)
    box.write(ABACUS, TYPO)
    assert box.cli("check").code == 1
    done = box.cli("check", "gone.json", ".")
    assert done.code == 2
    assert "gone.json" in done.err
    assert "Checked 2 hook files: 1 error, 1 warning." in done.out


def test_fix_applies_what_is_safe_and_reports_the_rest(box):
    path = box.write(CLAUDE, TYPO.replace('"true"', '"true", "timeout_ms": 5000,'))
    done = box.process("check", "--fix", "--format", "json")
    assert (done.code, done.err) == (0, "hook-lsp: Fixed .claude/settings.json.\n")
    assert [each["code"] for each in done.json["findings"]] == ["unknown-field"]
    assert path.read_text() == TYPO.replace("stop", "Stop").replace('"true"', '"true", "timeout_ms": 5000')
    before = path.stat()
    assert box.cli("check", "--fix").err == ""
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_fix_keeps_a_link_and_a_mode(box):
    real = box.write("home/dotfiles/claude.json", TYPO)
    real.chmod(0o600)
    link = box.root / CLAUDE
    link.parent.mkdir()
    link.symlink_to(real)
    assert box.cli("check", "--fix").code == 0
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == (TYPO.replace("stop", "Stop"), 0o600)
    assert os.listdir(real.parent) == ["claude.json"]


def test_fix_leaves_a_file_whose_bytes_it_would_lose(box):
    latin = TYPO.replace("true", "echo café").encode("latin-1")
    path, other = box.write(CLAUDE, latin), box.write(ABACUS, TYPO)
    done = box.cli("check", "--fix")
    assert done.code == 2
    assert "Save it as UTF-8" in done.err
    assert "unknown-event" in done.out
    assert path.read_bytes() == latin
    assert "Stop" in other.read_text()


def test_fix_makes_a_script_executable_and_invents_none(box):
    box.write(CLAUDE, GUARD)
    assert "missing-script" in box.cli("check", "--fix").out
    assert not (box.project / "guard.sh").exists()
    path = box.write("project/guard.sh", "#!/bin/sh\n")
    done = box.cli("check", "--fix")
    assert (done.code, done.err) == (0, "hook-lsp: Made guard.sh executable.\n")
    assert path.stat().st_mode & 0o777 == 0o755


def test_github_gets_one_escaped_line_for_each_finding(box):
    box.write("project/a,b:c/.claude/settings.json", hooks("100%\n::error::x", "true"))
    done = box.cli("check", "--format", "github")
    assert done.code == 1
    assert done.out == (
        "::error file=a%2Cb%3Ac/.claude/settings.json,line=3,endLine=3,col=5,endColumn=23,"
        'title=hook-lsp unknown-event::Claude Code has no event "100%25\\n::error::x". '
        "Claude Code skips these hooks.\n"
    )


def test_sarif_has_the_rule_the_place_and_no_link(box):
    box.write("project/my app/.claude/settings.json", hooks("[a](b)", "true"))
    log = box.cli("check", "--format", "sarif").json
    (run,) = log["runs"]
    (result,) = run["results"]
    assert log["version"] == "2.1.0"
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [result["ruleId"]] == ["unknown-event"]
    assert result["level"] == "error"
    assert r"\[a\](b)" in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20app/.claude/settings.json"},
        "region": {"startLine": 3, "startColumn": 5, "endLine": 3, "endColumn": 13},
    }


def test_the_lesser_severities_have_each_format_s_own_name(box):
    box.write(CLAUDE, TYPO)
    box.write("project/.hook-lsp.toml", '[severity]\nunknown-event = "hint"')
    assert box.cli("check", "--format", "github").out.startswith("::notice ")
    assert box.cli("check", "--format", "sarif").json["runs"][0]["results"][0]["level"] == "note"


def test_the_pre_commit_entry_notices_a_deleted_script(box):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    arguments = hook["entry"].split()[1:]
    box.write(CLAUDE, GUARD)
    path = box.write("project/guard.sh", script("#!/bin/sh\n"))
    assert box.cli(*arguments).code == 0
    path.unlink()
    assert box.cli(*arguments).code == 1


def test_styles_are_for_a_terminal_or_for_those_who_ask(box, monkeypatch):
    box.write(CLAUDE, TYPO)
    assert "\x1b" not in (plain := box.cli("check").out)
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[1;31merror\x1b[0m [unknown-event]" in box.cli("check").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert box.cli("check").out == plain


def test_checking_one_file_imports_nothing_slow(box):
    path = box.write(CLAUDE, hooks("Stop", "no-such-program"))
    program = "import sys; from hook_lsp.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    arguments = [sys.executable, "-c", program, "check", path]
    loaded = set(subprocess.run(arguments, capture_output=True, text=True, check=True).stdout.split())
    assert "hook_lsp.checks" in loaded
    slow = {
        "anyio",
        "filelock",
        "hashlib",
        "lsprotocol",
        "pathspec",
        "pydantic",
        "rich",
        "subprocess",
        "tomllib",
        "yaml",
    }
    assert "[missing-program]" in loaded  # so a finding was printed too
    assert loaded & {*slow, "hook_lsp.checks.codes", "hook_lsp.scripts.evaluator"} == set()
    tables = {each for each in loaded if each.startswith("hook_lsp.hosts.") and each.endswith(".events")}
    assert tables == {"hook_lsp.hosts.claude.events", "hook_lsp.hosts.claude_format.events"}
