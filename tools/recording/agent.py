"""What the drivers of the real agents share: a throwaway machine, and the record of a turn."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from tools.recording.mock_model import MockModel

ROOT = Path(__file__).parents[2]
MODULES = ROOT / "tests/agents/node_modules"
MCP_SERVER = Path(__file__).with_name("mcp_server.py")
PATIENCE = 180
"""The seconds after which an agent is killed."""
PROBE = "touch original"
REWRITTEN = "touch rewritten"


@dataclass(frozen=True)
class Machine:
    root: Path

    @property
    def project(self) -> Path:
        return self.root / "project"

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def env(self) -> dict[str, str]:
        return {"PATH": "/usr/bin:/bin", "HOME": str(self.home), "TMPDIR": str(self.root / "tmp")}

    def expand(self, value: Any) -> Any:
        text = json.dumps(value).replace("<project>", str(self.project)).replace("<home>", str(self.home))
        return json.loads(text)

    def anonymize(self, text: str) -> str:
        text = text.replace(str(self.project), "<project>").replace(str(self.home), "<home>")
        # Claude Code names folders after the project's path.
        return text.replace(str(self.root), "<root>").replace(re.sub(r"\W|_", "-", str(self.root)), "")

    def write(self, name: str, content: Any) -> None:
        path = self.root / name
        if not path.resolve().is_relative_to(self.root):
            raise InputError(f"{name} is outside the case's folder.")
        path.parent.mkdir(parents=True, exist_ok=True)
        executable = isinstance(content, dict) and content.get("executable")
        content = self.expand(content["text"] if executable else content)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=2)).encode())
        path.chmod(0o755 if executable else 0o644)

    def lines(self, name: str) -> list[str]:
        path = self.project / name
        return path.read_text().splitlines() if path.exists() else []


@contextmanager
def new_machine(case: Json) -> Iterator[Machine]:
    """A temporary folder with the case's `files` and `links`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        machine = Machine(Path(folder).resolve())
        for name in ("project", "home", "tmp"):
            (machine.root / name).mkdir()
        for name, content in case.get("files", {}).items():
            machine.write(name, content)
        for name, target in case.get("links", {}).items():
            (machine.root / name).symlink_to(machine.root / target)
        yield machine


@dataclass(frozen=True)
class Turn:
    model: MockModel
    asked: list[Json]
    """The tool input of each permission prompt."""
    refused: bool
    """The agent refused a call, or was told to."""
    deferred: bool = False
    rewrite: Json | None = None
    """The whole input that the tool got from a hook, where the driver has seen it."""


class Agent(Protocol):
    """A module that drives one real agent."""

    def version(self) -> str: ...

    def play(self, machine: Machine, case: Json, calls: list[Json], *, permitted: bool) -> Turn:
        """Plays one turn. `permitted` allows the calls beforehand.

        Permission prompts are refused, unless the case `approves`.
        """

    def decision(self, case: Json, call: Json, machine: Machine, turn: Turn) -> str:
        """What the hooks decided about the probe, in a turn that had no permission beforehand."""

    def outcome(self, machine: Machine, case: Json, call: Json) -> str:
        """Whether the call runs (`allow`), brings a prompt (`ask`) or is refused (`block`)."""

    def payloads(self) -> Json:
        """The input of each event that can be fired headless, and whatever else the agent reveals."""


def installed(pattern: str) -> str:
    found = sorted(MODULES.glob(pattern))
    if not found:
        raise InputError(f"{pattern} is not installed: run `make agents`.")
    return str(found[0])


def tool_call(name: str, /, **arguments: object) -> Json:
    return {"tool_name": name, "tool_input": arguments}


def probe_ran(machine: Machine) -> bool:
    return (machine.project / "original").exists() or (machine.project / "rewritten").exists()


def logging_hooks(events: list[str]) -> Json:
    """Hooks that each keep their input in a file of its own, as several may run at once."""
    handler = {"type": "command", "command": "cat > $(mktemp <home>/payload.XXXXXX)"}
    return {event: [{"hooks": [handler]}] for event in events}


def logged_payloads(machine: Machine) -> list[Json]:
    files = sorted(machine.home.glob("payload.*"), key=lambda each: each.stat().st_mtime_ns)
    return [json.loads(machine.anonymize(text)) for each in files if (text := each.read_text())]


def distinct(payloads: list[Json]) -> list[Json]:
    """One payload for each event and set of keys."""
    first = {(each["hook_event_name"], *sorted(each)): each for each in reversed(payloads)}
    return [first[key] for key in sorted(first)]
