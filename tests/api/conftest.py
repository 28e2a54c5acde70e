import inspect
import subprocess
import sys

import anyio
import pytest

import hook_lsp
from tests.client import start_editor


class Scripted(hook_lsp.Person):
    """Has the `answers`, `questions` and `shown` of the tests' editor."""

    def __init__(self):
        self.answers, self.questions, self.shown = [], [], []

    def tell(self, level, text):
        self.shown.append(text)

    async def ask(self, question, choices):
        self.questions.append(question)
        answer = self.answers.pop(0) if self.answers else None
        return await answer if inspect.isawaitable(answer) else answer


class Route:
    def __init__(self, box, person, socket=None):
        self.box, self.person, self.socket = box, person, socket

    def open(self, host="abacus", **options):
        where = {"socket": self.socket} if self.socket else {"person": self.person}
        return hook_lsp.open_conversation(host, self.box.project, **where, **options)

    async def run(self, program, *arguments, env=None):
        """A program that finds the editor by itself. With no editor, the user's answers are typed in."""
        typed = "" if self.socket else "".join(f"{each}\n" for each in self.person.answers)
        with anyio.fail_after(120):
            done = await anyio.run_process(
                [sys.executable, program, *arguments],
                input=typed.encode() or b"\n",
                env=self.box.env | (env or {}),
                stderr=subprocess.STDOUT,
                check=False,
            )
        return done.returncode, done.stdout.decode()


@pytest.fixture(params=["in process", "over the socket"])
async def route(request, box):
    if request.param == "in process":
        yield Route(box, Scripted())
    else:
        async with start_editor(box) as editor:
            yield Route(box, editor, (await editor.call("hooks/socket"))["path"])
