"""`check` says what it did not read, and where it looked."""

import pytest

from hook_lsp.checks import behaviour
from hook_lsp.checks.disk import MAX_SCRIPT
from tests.support import CLAUDE, CLAUDE_USER, command, hooks, script

HERE = '"$CLAUDE_PROJECT_DIR"'
SOUND = "#!/bin/sh\nif grep -q touch; then echo Blocked >&2; exit 2; fi\n"
FILES = {
    "sound.sh": SOUND,
    "guard.rb": "#!/usr/bin/env ruby\nexit 2\n",
    "guard.ps1": "exit 2\n",
    "binary": "\x7fELF\0\0",
    "large.sh": SOUND + "#" * MAX_SCRIPT,
    "passes.sh": '#!/bin/sh\ninput=$(cat)\necho "$input" | my-guard\n',
    "hands-over.sh": '#!/bin/sh\nexec "$GUARDS/real.sh"\n',
    "drains.sh": '#!/bin/sh\nfile=$(jq -r .tool_input.file_path)\nmy-formatter "$file"\n',
    "long.sh": SOUND + 'if [ -e "lock" ]; then\n  touch "seen"\nfi\n' * 2100,
    "passes.py": "#!/usr/bin/env python3\nimport subprocess, sys\n"
    'sys.exit(subprocess.run(["my-guard"], input=sys.stdin.read(), text=True).returncode)\n',
    "passes.js": '#!/usr/bin/env node\nconst { spawnSync } = require("child_process");\n'
    'process.exit(spawnSync("my-guard", [], { stdio: "inherit" }).status);\n',
    "package.js": '#!/usr/bin/env node\nrequire("some-guard").main();\n',
    "flag.sh": "#!/bin/sh\nis_due=false\n[ -e due ] && is_due=true\nif $is_due; then touch done; fi\n",
    "settings.js": '#!/usr/bin/env node\ntry { console.log(require("./mine.json").name); } catch {}\n',
    "formats.sh": '#!/bin/sh\nfile=$(jq -r .tool_input.file_path)\nnpx prettier --write "$file" >/dev/null\n',
}


def unchecked(box, *arguments):
    return box.cli("check", "--format", "json", *arguments).json["unchecked"]


def reasons(box, handler, name=CLAUDE):
    for file, text in FILES.items():
        box.write(f"project/{file}", script(text))
    return [each["reason"] for each in unchecked(box, box.write(name, hooks("PreToolUse", handler)))]


@pytest.mark.parametrize(
    ("handler", "words"),
    [
        (f"{HERE}/guard.rb", "guard.rb is run by ruby"),
        (f"pwsh -File {HERE}/guard.ps1", "guard.ps1 is run by pwsh"),
        (command("exit 2", shell="powershell"), "run by powershell"),
        (f"{HERE}/binary", "binary is a binary"),
        (f"{HERE}/large.sh", "large.sh is past the limit of 256 KiB"),
        ("$UNKNOWN/x.sh", "$UNKNOWN/x.sh"),
        ('bash "$UNKNOWN/x.sh"', "$UNKNOWN/x.sh"),
        (f"[ -x {HERE}/optional.sh ] && {HERE}/optional.sh", "optional.sh"),
        ("my-guard", "`my-guard`"),
        ("cat | timeout 5 my-guard || exit 2", "`my-guard`"),
        (f"{HERE}/sound.sh </dev/null && my-guard", "`my-guard`"),
        ("sh -c 'my-guard --strict'", "`my-guard --strict`"),
        ("npx -y some-package", "some-package"),
        ("npm run guard", "npm run guard"),
        ("curl -s --data-binary @- https://example.com/judge", "curl"),
        ("curl -sT - https://example.com/judge", "curl"),
        ("docker run -i guard", "docker run"),
        (f"node {HERE}/dist/guard.js", "dist/guard.js"),
        ("python3 -m guards.bash", "guards.bash"),
        ("ruby -e 'exit 2'", "ruby"),
        (command("my-guard", args=["--strict"]), "my-guard --strict"),
        (command("ruby", args=["${CLAUDE_PROJECT_DIR}/guard.rb"]), "guard.rb is run by ruby"),
        (f"{HERE}/passes.sh", "passes.sh runs `my-guard`"),
        (f"{HERE}/passes.py", "passes.py"),
        (f"{HERE}/passes.js", "passes.js"),
        (f"{HERE}/package.js", "package.js"),
        (f"{HERE}/hands-over.sh", "real.sh"),
        ({"type": "http", "url": "https://example.com/hook"}, "http handler"),
        ({"type": "prompt", "prompt": "Is it safe?"}, "prompt handler"),
        ({"type": "agent", "prompt": "Is it safe?"}, "agent handler"),
        ({"type": "mcp_tool", "server": "policy", "tool": "judge"}, "mcp_tool handler"),
    ],
)
def test_what_was_not_read_is_named(box, handler, words):
    (reason,) = reasons(box, handler)
    assert words in reason


@pytest.mark.parametrize(
    "handler",
    [
        f"{HERE}/sound.sh",
        f"cd {HERE} && /bin/sh sound.sh",
        command("sh", args=["${CLAUDE_PROJECT_DIR}/sound.sh"]),
        f"{HERE}/formats.sh",
        f"{HERE}/drains.sh",
        f"{HERE}/long.sh",
        f"{HERE}/flag.sh",
        f"{HERE}/settings.js",
        "curl -s -d done https://example.com/chat",
        "npm run test:unit --silent",
        "pnpm lint",
        "docker info",
        "python3 -m unittest",
        "jq -r .tool_input.command >> log",
        "jq -r .tool_input.file_path | xargs npx -y prettier@3 --check",
        "/usr/bin/git status --short",
        "python3 -m pytest -q",
        "my-notifier </dev/null",
        "python3 -c 'print(1)'",
        command("git", args=["status"]),
    ],
)
def test_what_was_read_is_not(box, handler):
    assert reasons(box, handler) == []
    assert "Analysed 1 of 1 handler." in box.cli("check").out


@pytest.mark.parametrize("handler", [f"{HERE}/gone.sh", f"python3 {HERE}/gone.py", "gone.sh"])
def test_a_missing_script_is_a_finding_unless_that_is_off(box, handler):
    assert reasons(box, handler) == []
    assert "missing-script" in [each["code"] for each in box.findings(CLAUDE)]
    box.write("project/.hook-lsp.toml", '[severity]\nmissing-script = "off"')
    assert len(reasons(box, handler)) == 1


@pytest.mark.parametrize("handler", ["./sound.sh", f"{HERE}/sound.sh"])
def test_a_personal_file_has_no_project_to_find_a_script_in(box, handler):
    (reason,) = reasons(box, handler, CLAUDE_USER)
    assert "sound.sh" in reason


def test_a_check_that_fails_judges_nothing(box, monkeypatch):
    monkeypatch.setattr(behaviour, "check", lambda _context: 1 / 0)
    (reason,) = reasons(box, "true")
    assert "ZeroDivisionError" in reason


def test_a_dropped_file_s_handlers_are_judged_where_they_load(box):
    box.write(
        CLAUDE, '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"},\n{"type": "x"},]}]}}'
    )
    assert [each["line"] for each in unchecked(box)] == [2]
    assert "Analysed 1 of 2 handlers." in box.cli("check").out


def test_a_file_that_cannot_be_read_is_named(box):
    box.write(CLAUDE, b" " * (3 << 20))
    assert [each["path"] for each in unchecked(box)] == [".claude/settings.json"]


def test_the_place_is_the_command_and_the_exit_code_stays(box):
    text = box.write(CLAUDE, hooks("Stop", "true", "ruby -e 1")).read_text()
    line = text[: text.index("ruby")].count("\n") + 1
    assert [(each["path"], each["line"]) for each in unchecked(box)] == [(".claude/settings.json", line)]
    done = box.cli("check", "--strict")
    assert done.code == 0
    assert f"Not checked\n  .claude/settings.json:{line}: The command runs `ruby -e 1`" in done.out
    assert done.out.endswith("Analysed 1 of 2 handlers.\n")
    (run,) = box.cli("check", "--format", "sarif").json["runs"]
    (note,) = run["invocations"][0]["toolExecutionNotifications"]
    assert note["locations"][0]["physicalLocation"]["region"] == {"startLine": line}


def test_a_long_list_folds_in_text_alone(box):
    posts = [{"type": "http", "url": f"https://example.com/{n}"} for n in range(5)]
    box.write(CLAUDE, hooks("Stop", *posts, *(f"ruby -e {n}" for n in range(12))))
    out = box.cli("check").out
    assert " and 4 more: The answer of this http handler" in out
    assert "And 3 more, which --format json lists." in out
    assert len(unchecked(box)) == 17


FLAT = {"version": 1, "hooks": {"beforeShellExecution": [{"command": "./guard.sh"}]}}


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (".windsurf/hooks.json", "{ broken", "Windsurf"),
        (".windsurf/hooks.json", FLAT, "Windsurf"),
        (".newcomer/settings.json", hooks("Stop", "true"), "no agent"),
        ("plugin/hooks/hooks.json", FLAT, "no agent"),
        ("hooks/template/hooks.json", FLAT, "no agent"),
        (".newcomer/plugins/a/hooks/hooks.json", hooks("Stop", "true"), "no agent"),
        (".cursor-plugin/plugin.json", hooks("Stop", "true"), "manifest"),
        (".cursor-plugin/plugin.json", {"hooks": ["./hooks/hooks.json", "./more.json"]}, "manifest"),
        (".cursor-plugin/plugin.json", {"hooks": "./hooks/hooks.json"}, None),
        (".claude-plugin/plugin.json", {"name": "tidy"}, None),
        (".windsurf/hooks.json", {"version": 1, "hooks": {}}, None),
        (".vscode/settings.json", {"editor.tabSize": 2}, None),
        ("src/hooks/hooks.json", ["useState"], None),
    ],
)
def test_hooks_in_a_file_that_no_host_claims(box, name, content, words):
    box.write(f"project/{name}", content)
    assert [(each["path"], words in each["reason"]) for each in unchecked(box)] == [(name, True)] * bool(
        words
    )
    assert unchecked(box, "--host", "gemini") == []
    assert box.cli("check", "--strict").code == 0


def test_no_hook_file_says_where_it_looked(box):
    assert box.cli("check").out == f"Checked 0 hook files. Looked in {box.project}.\n"


def test_a_subfolder_finds_its_project_unless_it_has_hook_files(box, monkeypatch):
    box.write(CLAUDE, hooks("stop", "true"))
    monkeypatch.chdir(box.write("project/src/deep/a.py", "").parent)
    done = box.cli("check")
    assert (done.code, f"Checked 1 hook file in {box.project}: 1 error." in done.out) == (1, True)
    assert "Checked 0 hook files" in box.cli("check", ".").out
    box.write("project/src/deep/.claude/settings.json", hooks("Stop", "true"))
    assert box.cli("check").out == "Checked 1 hook file: no findings. Analysed 1 of 1 handler.\n"


@pytest.mark.parametrize("inside", ["home/notes/a.txt", "project/vendored/.git"])
def test_the_search_stops_below_home_and_at_a_repository_s_root(box, monkeypatch, inside):
    for name in (CLAUDE, CLAUDE_USER, ".claude/settings.json"):
        box.write(name, hooks("stop", "true"))
    monkeypatch.chdir(folder := box.write(inside, "").parent)
    assert box.cli("check").out == f"Checked 0 hook files. Looked in {folder}.\n"


def test_another_tools_skill_inside_a_plugin_is_left_alone(box):
    box.write("project/.claude-plugin/plugin.json", {"name": "a"})
    for folder in ("", ".newcomer/"):
        box.write(f"project/{folder}skills/a/SKILL.md", "---\nhooks:\n  Stopp: []\n---\n")
    found = box.cli("check", "--format", "json").json["findings"]
    assert {each["path"] for each in found} == {"skills/a/SKILL.md"}
