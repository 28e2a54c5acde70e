"""A throwaway machine, and shorthand for hook files."""

import contextlib
import io
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import anyio

from hook_lsp.cli import main
from tests.tools import IN_CI as IN_CI
from tests.tools import needs

ROOT = Path(__file__).parent.parent
INDEX = {
    name: value
    for name, value in os.environ.items()
    if name.upper().endswith("_PROXY") or name.startswith(("PIP_", "UV_", "SSL_CERT_"))
}
"""How pip and uv reach their index here, from before a test's box replaces the environment."""
COMMAND = [sys.executable, "-m", "hook_lsp"]
CLAUDE = "project/.claude/settings.json"
ABACUS = "project/.abacusai/config.json"
CLAUDE_USER = "home/.claude/settings.json"
ABACUS_USER = "home/.abacusai/config.json"
BASH = {"tool_name": "Bash", "tool_input": {"command": "touch x"}}


def command(line, **fields):
    return {"type": "command", "command": line, **{name.rstrip("_"): value for name, value in fields.items()}}


def hooks(event, *handlers, matcher=None, **settings):
    """A file with one group. A handler may be just its command."""
    group = {"hooks": [command(each) if isinstance(each, str) else each for each in handlers]}
    return {"hooks": {event: [group if matcher is None else {"matcher": matcher, **group}]}, **settings}


def together(*files):
    events = {}
    for file in files:
        for event, groups in file["hooks"].items():
            events.setdefault(event, []).extend(groups)
    return {key: value for file in files for key, value in file.items()} | {"hooks": events}


def prints(output):
    return f"cat <<'END'\n{json.dumps(output)}\nEND"


def says(event, **fields):
    return prints({"hookSpecificOutput": {"hookEventName": event, **fields}})


def script(text):
    return {"text": text, "executable": True}


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Box:
    def __init__(self, root):
        self.root, self.project, self.home = root, root / "project", root / "home"
        self.project.mkdir(parents=True)
        self.home.mkdir()
        (root / "tmp").mkdir()
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "HOOK_LSP_MANAGED_DIR": str(root / "managed"),
            "TMPDIR": str(root / "tmp"),
        }

    def expand(self, value):
        text = json.dumps(value).replace("<project>", str(self.project)).replace("<home>", str(self.home))
        return json.loads(text)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        executable = isinstance(content, dict) and content.get("executable")
        if not isinstance(content, bytes):
            content = self.expand(content["text"] if executable else content)
            content = (content if isinstance(content, str) else json.dumps(content, indent=2)).encode()
        path.write_bytes(content)
        path.chmod(0o755 if executable else 0o644)
        return path

    def ran(self):
        log = self.project / "ran"
        return log.read_text().splitlines() if log.exists() else []

    def cli(self, *arguments, stdin=""):
        """The command line in this process, which spares a thousand cases the imports. Hooks are real."""
        out, err, real_stdin = io.StringIO(), io.StringIO(), sys.stdin
        sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()))
        try:
            with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                code = main([str(each) for each in arguments])
        except SystemExit as stop:
            code = stop.code
        finally:
            sys.stdin = real_stdin
        return Done(code, out.getvalue(), err.getvalue())

    def process(self, *arguments, stdin=""):
        done = subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, text=True, timeout=60)
        return Done(done.returncode, done.stdout, done.stderr)

    def findings(self, name, content=None, *flags):
        if content is not None:
            self.write(name, content)
        return self.cli("check", self.root / name, "--format", "json", *flags).json["findings"]

    def verdict(self, event, given, *flags):
        arguments = ("run", event, "--trust", "--input", "-", "--format", "json", *flags)
        return self.cli(*arguments, stdin=json.dumps(given)).json


def ps(*arguments):
    """Without a working `ps`, every process would seem to have ended."""
    return subprocess.run([needs("ps", "procps"), *arguments], capture_output=True, text=True).stdout


def is_alive(pid):
    state = ps("-o", "stat=", "-p", str(pid)).strip()
    return bool(state) and not state.startswith("Z")


async def eventually(condition, seconds=30):
    """Waits for a true value. The limit only ends a test that has failed: it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        await anyio.sleep(0.02)
    return value
