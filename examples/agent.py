"""A whole coding agent on hook_lsp. It really runs its tools, under the project's hooks.

    python agent.py 'Fix the failing test'

It needs ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY and ANTHROPIC_MODEL. If an editor has this folder open,
prompts appear there, and otherwise here.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

import anyio
import httpx

import hook_lsp

Json = dict[str, Any]


def tool(name: str, description: str, *fields: str) -> Json:
    schema = {"type": "object", "properties": {each: {"type": "string"} for each in fields}}
    return {"name": name, "description": description, "input_schema": {**schema, "required": fields}}


TOOLS = [
    tool("shell", "Runs a shell command.", "command"),
    tool("read", "Reads a text file.", "path"),
    tool("write", "Creates or replaces a text file.", "path", "content"),
]


class Terminal(hook_lsp.Person):
    def tell(self, level: str, text: str) -> None:
        print(f"{level}: {text}", file=sys.stderr)

    async def ask(self, question: str, choices: Sequence[str]) -> str | None:
        print(f"{question}\nType one of: {', '.join(choices)}", file=sys.stderr)
        typed = (await anyio.to_thread.run_sync(sys.stdin.readline, abandon_on_cancel=True)).strip()
        return typed if typed in choices else None  # None dismisses the prompt, which refuses


async def ask_model(http: httpx.AsyncClient, messages: list[Json]) -> list[Json]:
    """The content blocks of the model's reply."""
    body = {"model": os.environ["ANTHROPIC_MODEL"], "max_tokens": 4096, "tools": TOOLS, "stream": True}
    response = (await http.post("/v1/messages", json={**body, "messages": messages})).raise_for_status()
    blocks, arguments = [], ""
    for line in response.text.split("\n"):
        match json.loads(line.removeprefix("data:")) if line.startswith("data:") else None:
            case {"content_block": block}:
                blocks.append(block)
            case {"delta": {"text": text}}:
                blocks[-1]["text"] += text
            case {"delta": {"partial_json": part}}:
                arguments += part
            case {"type": "content_block_stop"} if arguments:
                blocks[-1]["input"], arguments = json.loads(arguments), ""
            case {"error": error}:
                raise httpx.HTTPError(str(error))
    return blocks


async def run_tool(name: str, given: Json) -> str:
    if name == "shell":
        done = await anyio.run_process(
            given["command"], stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, check=False
        )
        output = done.stdout.decode(errors="replace")
        if done.returncode:
            raise OSError(f"Exit code {done.returncode}\n{output}")
        return output
    if name == "read":
        return await anyio.Path(given["file_path"]).read_text()
    await anyio.Path(given["file_path"]).write_text(given["content"])
    return "Written."


async def use_tool(conversation: hook_lsp.Conversation, use: Json) -> tuple[str, bool]:
    """What the model is told, and whether the turn goes on."""
    schema = next((each["input_schema"] for each in TOOLS if each["name"] == use["name"]), None)
    if not (schema and all(isinstance(use["input"].get(name), str) for name in schema["required"])):
        return "There is no such tool, or an argument is missing.", True
    call = await conversation.describe(use["name"], use["input"])
    answer = await conversation.authorize(call.tool_name, call.tool_input, tool_use_id=use["id"])
    if not answer.allowed:
        return joined(f"Refused: {answer.reason}", *answer.context), answer.continue_

    used = {"tool_name": call.tool_name, "tool_input": answer.tool_input, "tool_use_id": use["id"]}
    try:
        result = await run_tool(use["name"], answer.tool_input)  # a hook may have rewritten the input
        after = await conversation.dispatch("PostToolUse", {**used, "tool_response": result})
    except (OSError, ValueError) as error:
        result = str(error)
        after = await conversation.dispatch("PostToolUseFailure", {**used, "error": result})
    if after.updated_tool_output is not None:
        result = str(after.updated_tool_output)
    return joined(result, after.reason, *answer.context, *after.context), after.continue_


async def turn(conversation: hook_lsp.Conversation, http: httpx.AsyncClient, prompt: str) -> None:
    started = await conversation.dispatch("SessionStart", {"source": "startup"})
    submitted = await conversation.dispatch("UserPromptSubmit", {"prompt": prompt})
    goes_on = submitted.goes_ahead
    messages: list[Json] = [{"role": "user", "content": joined(prompt, *started.context, *submitted.context)}]
    while goes_on:
        blocks = await ask_model(http, messages)
        messages.append({"role": "assistant", "content": blocks})
        if said := joined(*(each.get("text") for each in blocks)):
            print("".join(each for each in said if each.isprintable() or each in "\n\t"))
        results = []
        for use in (each for each in blocks if each["type"] == "tool_use"):
            text, goes_on = await use_tool(conversation, use)
            if not goes_on:
                return
            results.append({"type": "tool_result", "tool_use_id": use["id"], "content": text})
        if results:
            messages.append({"role": "user", "content": results})
        else:
            stop = await conversation.dispatch("Stop", {"last_assistant_message": said})
            goes_on = stop.continue_ and stop.decision == "block"  # a hook keeps the agent working
            messages.append({"role": "user", "content": joined(stop.reason, *stop.context) or "Go on."})


def joined(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))


async def main() -> None:
    parser = argparse.ArgumentParser(description="A coding agent that obeys hooks.")
    parser.add_argument("prompt")
    parser.add_argument("--host", choices=("abacus", "claude"), default="claude", help="whose hooks to obey")
    options = parser.parse_args()
    for name in ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_MODEL"):
        if name not in os.environ:
            parser.error(f"set {name}")
    headers = {"x-api-key": os.environ["ANTHROPIC_API_KEY"], "anthropic-version": "2023-06-01"}
    editor = await hook_lsp.find_editor(".")
    async with (
        httpx.AsyncClient(base_url=os.environ["ANTHROPIC_BASE_URL"], headers=headers, timeout=600) as http,
        hook_lsp.open_conversation(options.host, ".", socket=editor, person=Terminal()) as conversation,
    ):
        if conversation.warnings:  # such as an untrusted project, whose guards would not run
            raise hook_lsp.ConversationError("Nothing was run, as some hooks are not loaded.")
        await turn(conversation, http, options.prompt)


if __name__ == "__main__":
    try:
        anyio.run(main)
    except (hook_lsp.ConversationError, httpx.HTTPError) as error:
        sys.exit(f"agent: {error}")
