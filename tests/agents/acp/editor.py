"""An ACP editor that starts a real process, and really reads, writes and runs what it is asked to."""

import asyncio
import itertools
import json
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

from tests.support import eventually

CAPABILITIES = {"fs": {"readTextFile": True, "writeTextFile": True}, "terminal": True}


class Editor:
    def __init__(self, box, process):
        self.box, self.process = box, process
        self.lines, self.messages, self.written = [], [], []
        self.choices = []
        """The names or kinds of the options to choose, in order. After them, a question stays open."""
        self._ids, self._terminals = itertools.count(), {}

    def write(self, line):
        self.written.append(line)
        self.process.stdin.write(line)

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def start(self, method, **params):
        self.send(id=(number := next(self._ids)), method=method, params=params)
        return number

    async def response(self, number):
        def found():
            return [each for each in self.messages if "method" not in each and each.get("id") == number]

        return (await eventually(found, 90))[0]

    async def call(self, method, **params):
        response = await self.response(self.start(method, **params))
        assert "result" in response, response
        return response["result"]

    async def initialize(self, capabilities=CAPABILITIES):
        return await self.call("initialize", protocolVersion=1, clientCapabilities=capabilities)

    async def open(self, method="session/new", **params):
        result = await self.call(method, **{"cwd": str(self.box.project), "mcpServers": [], **params})
        self.session = (result or {}).get("sessionId") or params["sessionId"]
        return self.session

    def start_prompt(self, text="Go.", session=None):
        prompt = [{"type": "text", "text": text}]
        return self.start("session/prompt", sessionId=session or self.session, prompt=prompt)

    async def prompt(self, text="Go.", session=None):
        response = await self.response(self.start_prompt(text, session))
        assert "result" in response, response
        return response["result"]["stopReason"]

    async def exit_code(self):
        await eventually(lambda: self.process.returncode is not None)
        return self.process.returncode

    def cancel(self):
        self.send(method="session/cancel", params={"sessionId": self.session})

    def choose(self, question, choice):
        options = question["params"]["options"]
        chosen = next(each["optionId"] for each in options if choice in (each["name"], each["kind"]))
        self.send(id=question["id"], result={"outcome": {"outcome": "selected", "optionId": chosen}})

    def got(self, method):
        return [each for each in self.messages if each.get("method") == method]

    def updates(self, *kinds):
        updates = (each["params"]["update"] for each in self.got("session/update"))
        return [each for each in updates if each["sessionUpdate"] in kinds]

    @property
    def questions(self):
        return self.got("session/request_permission")

    @property
    def shown(self):
        """The conversation's Markdown."""
        return "".join(each["content"].get("text", "") for each in self.updates("agent_message_chunk"))

    async def read(self):
        async for line in self.process.stdout:
            self.lines.append(line)
            try:
                message = json.loads(line)
            except ValueError:
                continue
            if isinstance(message, dict):
                self.messages.append(message)
                if "method" in message and "id" in message:
                    self._serve(message, message.get("params", {}))

    def _serve(self, request, params):
        result = {}
        match request["method"]:
            case "session/request_permission":
                if self.choices:
                    self.choose(request, self.choices.pop(0))
                return
            case "fs/read_text_file" if Path(params["path"]).exists():
                result = {"content": Path(params["path"]).read_text()}
            case "fs/read_text_file":
                self.send(id=request["id"], error={"code": -32002, "message": "Resource not found"})
                return
            case "fs/write_text_file":
                Path(params["path"]).write_text(params["content"])
            case "terminal/create":
                result = {"terminalId": f"terminal-{len(self._terminals)}"}
                self._terminals[result["terminalId"]] = self._run(params)
            case "terminal/wait_for_exit":
                result = {"exitCode": self._terminals[params["terminalId"]].returncode}
            case "terminal/output":
                done = self._terminals[params["terminalId"]]
                result = {"output": done.stdout, "truncated": False}
                result["exitStatus"] = {"exitCode": done.returncode}
        self.send(id=request["id"], result=result)

    def _run(self, params):
        command = [params["command"], *params["args"]] if params.get("args") else params["command"]
        folder = params.get("cwd") or self.box.project
        return subprocess.run(
            command, shell=isinstance(command, str), cwd=folder, capture_output=True, text=True
        )


@asynccontextmanager
async def start_editor(box, command, env):
    with (box.root / "stderr").open("ab") as stderr:
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=env,
            cwd=box.project,
            limit=1 << 27,
        )
    editor = Editor(box, process)
    reader = asyncio.create_task(editor.read())
    try:
        yield editor
    finally:
        process.stdin.close()
        try:
            await asyncio.wait_for(asyncio.gather(process.wait(), reader), 30)
        finally:
            if process.returncode is None:
                process.kill()
            print((box.root / "stderr").read_text())
    assert "Traceback (most" not in (box.root / "stderr").read_text()
