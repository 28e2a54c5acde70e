"""The two guards' scripts, on far more calls than their own tests have."""

import io
import json
import runpy
import subprocess
import sys

import pytest

from tests.support import ROOT

SCRIPTS = ROOT / "hook_lsp/hosts/recipes"
FORCED = [
    "git push -fu origin main",
    "git -C a push -f",
    "git -c user.name=a --no-pager --git-dir .git push origin --force",
    "git push --force-with-lease=main:1a2b origin",
    "git push --force-w",
    "git push --mirr backup",
    "git push origin '+refs/heads/*:refs/heads/*'",
    'git "push" "--force"',
    "git push origin main \\\n  --force",
    "git fetch # it's stale\ngit push -f",
    "git status\r\ngit push -f\r\n",
    "make||git push -f;echo",
    "git push origin 2>&1 -f | tail -1",
    "git push -f>log",
    "{ git push -f; } &",
    "if true; then git push -f; fi",
    'for each in a b; do git push -f origin "$each"; done',
    "case $1 in a) git push -f;; esac",
    'echo "it said: $(git push -f)"',
    "said=`git push -f`",
    'git commit -m "never `git push -f`"',
    "diff <(git push -f) a",
    "echo $((1<<2))\ngit push -f",
    "/usr/bin/git push -f",
    "\\git push -f",
    "$(which git) push -f",
    '& "C:\\Program Files\\Git\\cmd\\git.exe" push -f',
    'GIT_SSH_COMMAND="ssh -i key" git push -f',
    "sudo -u git git push -f",
    "env -i A=1 timeout 5 nice -n 1 git push -f",
    "git remote | xargs -I{} git push {} -f",
    "find . -name .git -execdir git push -f \\;",
    'flags="-u --force"; git push $flags',
    'g=git; "${g}" push -f',
    'line="git push -f"; bash -c "$line"',
    "bash -lc \"cd a && sh -c 'git push -f'\"",
    "eval 'git push -f'",
    "ssh build 'cd a && git push -f'",
    "git submodule foreach 'git push -f'",
    "echo 'git push -f' | sh",
    "bash <<'END'\ngit push -f\nEND",
    "cat <<'END' | sh\ngit push -f\nEND",
    "sh <<< 'git push -f'",
    "cat <<END\n$(git push -f)\nEND",
    "cat <<-END > notes\n\tdon't\n\tEND\ngit push -f",
    "git commit -m \"$(cat <<'END'\nDon't say \"(so\nEND\n)\" && git push -f",
    "git commit -m $'don\\'t' && git push -f",
    'powershell -Command "git push -f"',
    'cmd.exe /c "git push -f"',
    "ASKPASS=/bin/echo git push -f",
    "cat <<'THE END'\nit's\nTHE END\ngit push -f; echo 'a'",
]
HARMLESS = [
    "gh pr create --label rebase --body 'Then git push --force'",
    "git commit src/watch -m 'Avoid git push -f'",
    "LANG=C echo git push -f",
    "if git grep -e git push -f; then :; fi",
    "",
    "git push",
    "git push -u origin fix-f",
    "git push origin feature/c++",
    "git push --no-force-with-lease --force-if-includes",
    "git push -o -f -ofast --push-option=--force",
    "git push origin backup-$(date +%F)",
    "git push origin $(git branch | cut -f 2)",
    "git push # not --force",
    "git push; git clean -f",
    "git push | grep -f patterns",
    "git push\nrm -f a",
    "git push > +log",
    "git fetch -f && git checkout -f a && git tag -f a && git push --tags",
    "git stash push -f",
    "git -C push status -f",
    "docker push -f a",
    "echo git push -f",
    "if a; then echo git push -f; fi",
    "LANG=C grep -rn 'git push -f' . | grep bash",
    "git log --grep='git push --force'",
    "gh pr create --body 'Run `git push -f`, or $(git push -f)'",
    'git commit -m "Never \\`git push -f\\`; \\"git push -f\\""',
    'git commit -m "First\n\ngit push -f"',
    "git commit -m \"$(cat <<'END'\nDon't (ever)\n`git push -f`\nEND\n)\" && git push",
    'cat > a.sh <<END\n"\ngit push -f\nEND',
    "cat <<A <<B\na\nA\ngit push -f\nB",
    "sh -c 'echo \"git push -f\"'",
    "echo 'git push -f' || sh",
    "echo 'open",
]


@pytest.fixture
def refusal(monkeypatch, capsys):
    """Runs a script in this process, and gives its reason if it refuses."""

    def run(name, tool, given, **fields):
        event = {"tool_name": tool, "tool_input": given, **fields}
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(event).encode())))
        try:
            runpy.run_path(str(SCRIPTS / f"{name}.py"), run_name="__main__")
        except SystemExit as stop:
            assert stop.code == 2
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize("line", FORCED)
def test_a_force_push_is_refused(refusal, line):
    assert refusal("no-force-push", "Bash", {"command": line}).startswith("Do not force-push.")


@pytest.mark.parametrize("line", HARMLESS)
def test_another_command_goes_ahead(refusal, line):
    assert not refusal("no-force-push", "Bash", {"command": line, "description": "No git push --force here"})


def test_a_monitor_is_judged_if_it_has_a_command(refusal):
    assert refusal("no-force-push", "Monitor", {"command": "git push -f"})
    assert not refusal("no-force-push", "Monitor", {"timeout_ms": 1})


@pytest.mark.parametrize(
    ("tool", "given", "is_refused"),
    [
        ("Read", {"file_path": "<project>/.env"}, True),
        ("Read", {"file_path": '<project>/a "b"/.ENV.Local'}, True),
        ("Read", {"file_path": "~/.env"}, True),
        ("Read", {"file_path": "<project>/link"}, True),
        ("read_file", {"file_path": "link"}, True),
        ("read_file", {"file_path": "a/../.env/"}, True),
        ("read_file", {"file_path": "@.env"}, True),
        ("Edit", {"file_path": ".env.example.local"}, True),
        ("Grep", {"pattern": "KEY", "path": ".env"}, True),
        ("Grep", {"pattern": "KEY", "glob": "**/.env*"}, True),
        ("Grep", {"pattern": "KEY", "glob": "{a.txt,.env.*}"}, True),
        ("grep_search", {"pattern": "KEY", "include_pattern": ".env"}, True),
        ("Grep", {"pattern": ".env", "glob": "!.env"}, False),
        ("Grep", {"pattern": "KEY", "path": "tool/.env"}, False),
        ("Read", {"file_path": "tool/.env/pyvenv.cfg"}, False),
        ("Read", {"file_path": ".envrc"}, False),
        ("Read", {"file_path": "src/process.env.ts"}, False),
        ("Read", {"file_path": ".env.local.sample"}, False),
        ("Write", {"file_path": "a.json", "content": '"file_path": ".env"'}, False),
    ],
)
def test_protect_env(box, refusal, tool, given, is_refused):
    box.write("project/tool/.env/pyvenv.cfg", "")
    (box.project / "link").symlink_to(box.write("project/.env", ""))
    said = refusal("protect-env", tool, box.expand(given), cwd=str(box.project))
    assert said.startswith("Leave .env files alone") if is_refused else not said


@pytest.mark.parametrize("name", ["no-force-push", "protect-env"])
@pytest.mark.parametrize(
    "event", [b"", b"\xff{", b"[]", b'{"tool_input": {}}', b'{"tool_input": {"command": 1, "file_path": 1}}']
)
def test_a_guard_that_cannot_read_its_event_refuses(name, event):
    done = subprocess.run([sys.executable, SCRIPTS / f"{name}.py"], input=event, capture_output=True)
    assert (done.returncode, b"could not read the call" in done.stderr) == (2, True)
