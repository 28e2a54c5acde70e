"""A throwaway home and project, and the programs that run in them."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent
HOOK_LSP = str(Path(sys.executable).with_name("hook-lsp"))
CLAUDELINT = str(HERE / "node_modules/.bin/claudelint")
JSON_SERVER = str(HERE / "node_modules/.bin/vscode-json-languageserver")


class Sandbox:
    def __init__(self, root: Path) -> None:
        self.root, self.project = root, root / "project"
        folders = {"HOME": root / "home", "HOOK_LSP_MANAGED_DIR": root / "managed", "XDG_RUNTIME_DIR": root}
        for folder in (self.project, *folders.values()):
            folder.mkdir(exist_ok=True)
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "NO_UPDATE_NOTIFIER": "1",  # or claudelint would ask the network
            **{name: str(folder) for name, folder in folders.items()},
        }

    def run(self, *argv: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            argv, input=stdin, capture_output=True, text=True, cwd=self.project, env=self.env
        )

    def megabytes(self, pid: int) -> float:
        """The resident size of a process."""
        return int(self.run("ps", "-o", "rss=", "-p", str(pid)).stdout) * 1024 / 1e6


@contextmanager
def open_sandbox() -> Iterator[Sandbox]:
    # Not TMPDIR: on macOS it is too long for a socket's path.
    with tempfile.TemporaryDirectory(prefix="hook-lsp-bench-", dir="/tmp") as root:
        yield Sandbox(Path(root).resolve())


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    if text.startswith("#!"):
        path.chmod(0o755)
    return path
