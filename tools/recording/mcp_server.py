"""An MCP server on stdio. Its tool `add` does nothing, and `ask` puts a question to the user."""

import json
import sys

SERVER = {"name": "notes", "version": "1"}
RESULTS = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": SERVER},
    "tools/list": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in ("add", "ask")]},
    "tools/call": {"content": [{"type": "text", "text": "ok"}]},
}
FORM = {"type": "object", "properties": {"title": {"type": "string"}}}


def send(**message: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if request.get("params", {}).get("name") == "ask":
            send(id="q", method="elicitation/create", params={"message": "Which?", "requestedSchema": FORM})
            sys.stdin.readline()
        if "id" in request and "method" in request:
            send(id=request["id"], result=RESULTS.get(request["method"], {}))
