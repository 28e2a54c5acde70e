"""The far end of `puppet.py`: a test acts as the agent, line by line."""

import asyncio
import itertools
import json

from tests.support import eventually

OPTIONS = [
    {"optionId": "always", "name": "Always", "kind": "allow_always"},
    {"optionId": "once", "name": "Yes", "kind": "allow_once"},
    {"optionId": "never", "name": "Never", "kind": "reject_always"},
    {"optionId": "no", "name": "No", "kind": "reject_once"},
]


def shell(command, call="c1"):
    return {"toolCallId": call, "kind": "execute", "title": "Terminal", "rawInput": {"command": command}}


def edit(*diffs, call="c1"):
    """Each diff is a path, its old text and its new text."""
    content = [
        {"type": "diff", "path": str(path), "oldText": old, "newText": new} for path, old, new in diffs
    ]
    return {"toolCallId": call, "kind": "edit", "title": "Edit", "content": content}


def text_of(prompt):
    return "".join(each.get("text", "") for each in prompt["params"]["prompt"])


class Agent:
    def __init__(self):
        self.lines, self.messages, self.written, self.about = [], [], [], None
        self._taken, self._ids = [], itertools.count()

    async def connected(self, reader, writer):
        self.writer, self.about = writer, json.loads(await reader.readline())
        async for line in reader:
            self.lines.append(line)
            if line.startswith(b"{"):
                self.messages.append(json.loads(line))

    def write(self, line):
        self.written.append(line)
        self.writer.write(line)

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def got(self, method):
        return [each for each in self.messages if each.get("method") == method]

    async def take(self, method):
        """The next such message that has not been taken."""
        found = await eventually(
            lambda: [x for x in self.got(method) if not any(x is y for y in self._taken)]
        )
        self._taken.append(found[0])
        return found[0]

    async def answer(self, method, **result):
        request = await self.take(method)
        self.send(id=request["id"], result=result)
        return request

    async def finish(self, prompt=None, reason="end_turn"):
        prompt = prompt or await self.take("session/prompt")
        self.send(id=prompt["id"], result={"stopReason": reason})
        return prompt

    def update(self, kind, session="s1", /, **fields):
        self.send(
            method="session/update",
            params={"sessionId": session, "update": {"sessionUpdate": kind, **fields}},
        )

    def say(self, text, session="s1"):
        self.update("agent_message_chunk", session, content={"type": "text", "text": text})

    def end_call(self, call="c1", status="completed", **fields):
        self.update("tool_call_update", toolCallId=call, status=status, **fields)

    def start(self, method, **params):
        self.send(id=(number := next(self._ids)), method=method, params={"sessionId": "s1", **params})
        return number

    async def response(self, number):
        found = await eventually(
            lambda: [x for x in self.messages if "method" not in x and x["id"] == number]
        )
        return found[0]

    async def call(self, method, **params):
        return await self.response(self.start(method, **params))

    def start_asking(self, call, options=OPTIONS, **params):
        return self.start("session/request_permission", toolCall=call, options=options, **params)

    async def outcome(self, number):
        outcome = (await self.response(number))["result"]["outcome"]
        return outcome.get("optionId", outcome["outcome"])

    async def ask(self, call, options=OPTIONS, **params):
        return await self.outcome(self.start_asking(call, options, **params))

    async def listen(self, path):
        return await asyncio.start_unix_server(self.connected, path, limit=1 << 27)
