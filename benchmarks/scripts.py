"""What a long script costs the server: its time, and its memory."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.client import Client, serving
from benchmarks.editor import Buffer
from benchmarks.figures import Row, expect, medians
from benchmarks.guards import LANGUAGES, guard_text
from benchmarks.projects import MISTAKE
from benchmarks.sandbox import Sandbox, write

_SHORT, _LONG, _SAVES = 500, 5000, 500


class Guards:
    """An open settings file, and the guards that it runs. An edit of the settings starts each check."""

    def __init__(self, client: Client, project: Path, languages: Iterable[str], lines: int) -> None:
        self.paths = {name: project / ".claude/hooks" / LANGUAGES[name].file for name in languages}
        self._lines, self._version, self._faults = lines, 0, dict[str, str]()
        for name in self.paths:
            self.save(name)
        guards = [{"type": "command", "command": str(path)} for path in self.paths.values()]
        edited = {"type": "command", "command": "git status", **json.loads(f"{{{MISTAKE}}}")}
        hooks = {"PreToolUse": [{"matcher": "Bash", "hooks": guards}], "SessionStart": [{"hooks": [edited]}]}
        settings = json.dumps({"hooks": hooks}, indent=2) + "\n"
        self._settings = Buffer(client, write(project / ".claude/settings.json", settings))

    def save(self, name: str) -> str:
        self._version += 1
        text = guard_text(LANGUAGES[name], self._lines, self._version)
        line = next(n for n, each in enumerate(text.splitlines(), 1) if re.search(r"exit[ (]1", each))
        self._faults[name] = f"{write(self.paths[name], text).name}:{line}: Exit 1 does not block"
        return text

    def unchanged(self) -> float:
        """Only a reader that gets to the end of a guard finds its fault."""
        milliseconds = self._settings.to_diagnostics()
        messages = [each["message"] for each in self._settings.diagnostics]
        expect(all(any(fault in each for each in messages) for fault in self._faults.values()), messages)
        return milliseconds

    def changed(self) -> float:
        for name in self.paths:
            self.save(name)
        return self.unchanged()


def scaling(sandbox: Sandbox, language: str) -> Iterator[Row]:
    with serving(sandbox) as one, serving(sandbox) as other:
        long = Guards(one, sandbox.root / "long", [language], _LONG)
        short = Guards(other, sandbox.root / "short", [language], _SHORT)
        times = medians(long.changed, short.changed, 7, 1)
    yield Row(f"Checking a changed {language} guard, 5,000 lines", *times, "500 lines", 12)


def unchanged(sandbox: Sandbox) -> Iterator[Row]:
    with serving(sandbox) as client:
        guards = Guards(client, sandbox.project, LANGUAGES, _SHORT)
        times = medians(guards.unchanged, guards.changed, 11, 2)
    yield Row("Edit to diagnostics, three unchanged guards", *times, "Changed guards", 0.5)


def saves(sandbox: Sandbox) -> Iterator[Row]:
    """The guards are open, and take turns to be edited and saved."""
    sizes = []
    with serving(sandbox) as client:
        guards = Guards(client, sandbox.project, LANGUAGES, _SHORT)
        for name, path in guards.paths.items():
            opened = {
                "uri": path.as_uri(),
                "languageId": name.lower(),
                "version": 0,
                "text": path.read_text(),
            }
            client.notify("textDocument/didOpen", textDocument=opened)
        for version in range(1, _SAVES + 1):
            name = list(LANGUAGES)[version % len(LANGUAGES)]
            document = {"uri": guards.paths[name].as_uri(), "version": version}
            changes = [{"text": guards.save(name)}]
            client.notify("textDocument/didChange", textDocument=document, contentChanges=changes)
            guards.unchanged()
            if version % 25 == 0:
                sizes.append(sandbox.megabytes(client.pid))
    yield Row("Memory over 500 saves of a guard, at its highest", max(sizes), 100, "Budget", 1, "MB")
