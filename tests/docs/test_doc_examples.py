"""Runs the docs' commands in a real shell, each page from top to bottom in one throwaway project."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.blocks import Command, File, Program, steps
from tests.support import ABACUS_USER, CLAUDE, CLAUDE_USER, ROOT, command, hooks, script, together
from tests.test_docs import PAGES

INSTALLS = "tests/install installs the package"
NOT_RUN = {
    "README.md": {
        "pipx install": INSTALLS,
        "make demo": "tests/recipes runs its script",
        "make test": "it runs this test",
    },
    "docs/acp.md": {"hook-lsp acp": "it waits for an editor; tests/agents/acp runs it with the real agents"},
    "docs/ci.md": {"python -m pip install": INSTALLS},
    "docs/cli.md": {"exit 1  # hook-lsp: ignore": "it is a line of a hook's script"},
    "docs/contributing.md": {
        ".venv/bin/python -m tools.recording": "it rewrites the recordings; tests/conformance runs it",
        "make drift": "it replays the recordings on the real agents, for minutes",
        ".venv/bin/pytest": "it is part of the suite",
    },
    "docs/editors.md": {"```\nPreToolUse": "it is a message in the editor, and no command"},
    "docs/history.md": {
        "hook-lsp history": "its output stands for days of transcripts; tests/transcripts runs it",
        "hook-lsp replay": "the same",
    },
    "docs/protocol.md": {"```python": "it has its own test below"},
    "docs/python.md": {"python -m pip install": INSTALLS},
    "docs/tutorial.md": {"python -m pip install": INSTALLS},
    "vscode-extension/README.md": {"make vsix": "tests/editors/vscode builds and installs it"},
}
"""By page, the start of each example that is not run here, and why."""
EXITS = {
    "hook-lsp run PreToolUse --trust --tool Bash --command 'git push --force'": 2,
    "hook-lsp run PreToolUse --command 'git push --force' --save-test": 2,
    'hook-lsp run PreToolUse --plugin ./guard --command "rm -rf build"': 2,
}
"""The commands with no shown output that do not exit 0."""
GENERATED = ROOT / "docs/checks.md"
"""tests/checks/test_codes.py runs this page's examples."""
NO_FORCE = "if grep -q -e --force; then echo 'No force pushes.' >&2; exit 2; fi"


class Reader:
    """Follows a page, and answers yes where a command asks."""

    def __init__(self, box):
        self.box, self.folder = box, box.project
        self.env = box.env | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{box.env['PATH']}"}

    def run(self, line, typed="y\n"):
        cwd = self.box.root / "cwd"
        done = subprocess.run(
            ["sh", "-c", f"trap 'pwd >\"$0\"' EXIT\n{line}", cwd],
            cwd=self.folder,
            env=self.env,
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
        )
        self.folder = Path(cwd.read_text().removesuffix("\n"))
        return done.returncode, done.stdout

    def follow(self, name):
        for step in steps(ROOT / name):
            if isinstance(step, File):
                step.write(self.folder)
            elif not step.line.startswith(tuple(NOT_RUN.get(name, ()))):
                assert isinstance(step, Command), (
                    f"Name its language and file, or add it to NOT_RUN:\n{step.line}"
                )
                code, output = self.run(step.line)
                if step.shown is None:
                    assert code == EXITS.get(step.line, 0), f"$ {step.line}\n{output}"
                else:
                    assert step.matches(output), f"$ {step.line}\n{output}\nThe page shows:\n{step.shown}"


def example_project(reader):
    shutil.copytree(ROOT / "examples/project", reader.folder, dirs_exist_ok=True)


def guarded_project(reader):
    reader.box.write(CLAUDE, hooks("PreToolUse", NO_FORCE, matcher="Bash"))
    tests = '[[test]]\ncommand = "git push --force"\nexpect = "block"\n'
    reader.box.write("project/hook-tests.toml", tests)


def project_with_an_unread_script(reader):
    reader.box.write("project/guard.rb", "exit 0\n")
    unread = hooks("PreToolUse", 'ruby "$CLAUDE_PROJECT_DIR"/guard.rb', matcher="Write")
    reader.box.write(CLAUDE, together(unread, hooks("PreToolUse", NO_FORCE, matcher="Bash")))
    reader.box.write("project/.hook-lsp.toml", '[severity]\nmissing-program = "off"\n')


def project_with_a_weak_guard_for_gemini(reader):
    deny = "if grep -q -E -e '{}'; then echo 'No force, no .env' >&2; exit 2; fi"
    reader.box.write("project/.gemini/push.sh", script("#!/bin/sh\n" + deny.format("--force")))
    context = '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "On branch a"}}'
    start = hooks("SessionStart", f"echo '{context}'")
    reader.box.write(CLAUDE, together(start, hooks("PreToolUse", deny.format(r"--force| -uf |\.env"))))
    reader.box.write("project/.gemini/settings.json", together(start, hooks("BeforeTool", ".gemini/push.sh")))
    reader.box.cli("trust", "--yes")


def plugin(reader):
    reader.box.write("project/guard/hooks/hooks.json", hooks("PreToolUse", "echo No. >&2; exit 2"))


def tutorial_project(reader):
    reader.folder /= "shop"
    for step in steps(ROOT / "docs/tutorial.md"):
        if isinstance(step, File):
            step.write(reader.folder)
    reader.box.cli("trust", "--yes", reader.folder)
    # Should the guard ever miss, the page's command must reach no registry.
    stand_in = reader.box.write("bin/npm", script("#!/bin/sh\necho published\n"))
    reader.env["PATH"] = f"{stand_in.parent}{os.pathsep}{reader.env['PATH']}"


STARTS = {
    "README.md": example_project,
    "docs/agents.md": guarded_project,
    "docs/ci.md": tutorial_project,
    "docs/cli.md": project_with_an_unread_script,
    "docs/connect.md": guarded_project,
    "docs/plugins.md": plugin,
    "docs/python.md": tutorial_project,
    "docs/testing.md": project_with_a_weak_guard_for_gemini,
}
"""What a page takes its reader to have. The others start in an empty project."""
WITH_EXAMPLES = sorted(str(x.relative_to(ROOT)) for x in PAGES if x != GENERATED and any(steps(x)))


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_a_page_s_commands_do_what_it_shows(box, name):
    reader = Reader(box)
    if name in STARTS:
        STARTS[name](reader)
    reader.follow(name)


def test_the_protocol_s_client_obeys_a_guard(box):
    [program] = (each for each in steps(ROOT / "docs/protocol.md") if isinstance(each, Program))
    box.write("project/client.py", program.text)
    for name in (ABACUS_USER, CLAUDE_USER):
        box.write(name, hooks("PreToolUse", command("echo no touching >&2; exit 2")))
    code, output = Reader(box).run("python client.py 'touch x'", typed="Allow once\n")
    assert (code, "For the model: no touching" in output, (box.project / "x").exists()) == (0, True, False)


def test_no_exemption_outlives_its_example():
    lines = {x: [each.line for each in steps(ROOT / x) if not isinstance(each, File)] for x in WITH_EXAMPLES}
    starts = [(name, start) for name in NOT_RUN for start in NOT_RUN[name]]
    assert [(x, start) for x, start in starts if not any(each.startswith(start) for each in lines[x])] == []
    assert EXITS.keys() <= {line for each in lines.values() for line in each}


@pytest.mark.parametrize(
    "block",
    ["sh\nhook-lsp fly", "console\n$ echo a\nb", "console\n$ echo a\n…\nb", "bash\ntrue", "\ntrue"],
)
def test_a_wrong_or_unlabelled_example_fails(box, block):
    page = box.write("page.md", f"```{block}\n```\n")
    with pytest.raises(AssertionError):
        Reader(box).follow(page)
