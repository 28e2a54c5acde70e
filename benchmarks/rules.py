"""The round trip of `hooks/authorize` under many rules, for a command that names many files."""

import json
from collections.abc import Iterator

from benchmarks.client import serving
from benchmarks.dispatch import spawner
from benchmarks.figures import Row, expect, medians, timed
from benchmarks.sandbox import Sandbox, write

_RULES, _FILES = 1_000, 300
_FORMS = ("Bash(tool{} run *)", "Read(src/part{}/**)", "Edit(src/part{}/*.ts)", "Read(**/*.kind{})")


def authorize(sandbox: Sandbox, behavior: str) -> Iterator[Row]:
    """No rule fits, so each has to be ruled out."""
    for number in range(_FILES):
        write(sandbox.project / f"src/file{number}.ts", "")
    rules = [_FORMS[number % len(_FORMS)].format(number) for number in range(_RULES)]
    settings = write(sandbox.root / "rules.json", json.dumps({"permissions": {behavior: rules}}))
    with serving(sandbox) as client:
        session = client.call(
            "hooks/session/open", host="claude", workspace=sandbox.project.as_uri(), settings=[str(settings)]
        )["sessionId"]

        def trial(command: str = "wc -l src/*.ts", decider: str = "mode") -> float:
            call = {"toolName": "Bash", "toolInput": {"command": command}}
            milliseconds, answer = timed(lambda: client.call("hooks/authorize", sessionId=session, **call))
            is_denied = (behavior, decider) == ("deny", "rule")
            expect((answer["allowed"], answer["decidedBy"]) == (not is_denied, decider), answer)
            return milliseconds

        trial("tool0 run", "rule")  # the rules are in force
        times = medians(trial, spawner(sandbox, 1), 100, 10)
    yield Row(f"`hooks/authorize`, {_RULES:,} {behavior} rules, {_FILES} files", *times, "Bare spawn", 50)
