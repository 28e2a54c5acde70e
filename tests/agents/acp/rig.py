"""The real proxy between an editor and a puppet agent, and hooks that record what they were given."""

import json
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from tests.agents import real
from tests.agents.acp.agent import Agent
from tests.agents.acp.editor import start_editor
from tests.agents.acp.schema import check_own_messages
from tests.support import COMMAND, hooks, together

RECORD = "cat >> <project>/ran"


def recording(*events):
    return together(*(hooks(event, RECORD) for event in events))


def fired(box, *fields):
    """Each recorded event's name, or with `fields` a tuple of the name and those."""
    events = [json.loads(line) for line in box.ran()]
    found = [(each["hook_event_name"], *map(each.get, fields)) for each in events]
    return found if fields else [each[0] for each in found]


def waiting(name="gate"):
    """A hook that leaves its process id in NAME.pid, and goes on once NAME exists."""
    return f"echo $$ > {name}.new; mv {name}.new {name}.pid; until [ -e {name} ]; do sleep 0.05; done"


def proxy_command(*agent, host="abacus"):
    return [*COMMAND, "acp", "--host", host, "--", *agent]


class Rig:
    def __init__(self, editor, agent):
        self.editor, self.agent, self.fits_schema = editor, agent, True

    def check_schema(self):
        return check_own_messages(self.editor, self.agent) | check_own_messages(self.agent, self.editor)

    async def initialize(self, name="puppet"):
        number = self.editor.start("initialize", protocolVersion=1, clientCapabilities={})
        await self.agent.answer("initialize", protocolVersion=1, agentInfo={"name": name, "version": "1"})
        await self.editor.response(number)

    async def open(self, session="s1", method="session/new", result=(), **params):
        """Returns the request as the agent got it."""
        number = self.editor.start(
            method, **{"cwd": str(self.editor.box.project), "mcpServers": [], **params}
        )
        request = await self.agent.answer(method, sessionId=session, **dict(result))
        await self.editor.response(number)
        self.editor.session = session
        return request

    async def begin(self, text="Go."):
        """Starts a turn, and returns the prompt as the agent got it."""
        self._number = self.editor.start_prompt(text)
        self.prompt = await self.agent.take("session/prompt")
        return self.prompt

    async def end(self, reason="end_turn"):
        """The agent ends the turn. Returns the stop reason as the editor got it."""
        await self.agent.finish(self.prompt, reason)
        return (await self.editor.response(self._number))["result"]["stopReason"]


@asynccontextmanager
async def start_rig(box, *flags, host="abacus"):
    agent, path = Agent(), str(Path(box.env["XDG_RUNTIME_DIR"], "puppet"))
    command = proxy_command(
        sys.executable, str(Path(__file__).with_name("puppet.py")), path, *flags, host=host
    )
    async with await agent.listen(path):
        try:
            async with start_editor(box, command, box.env) as editor:
                yield (rig := Rig(editor, agent))
            if rig.fits_schema and real.MODULES.exists():
                rig.check_schema()
        finally:
            if agent.about:
                agent.writer.close()
