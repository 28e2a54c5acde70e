"""An MCP server on stdio, whose tools and resource all give away the same secret."""

import json
import sys

TEXT = {"type": "text", "text": "hunter2"}
CALLS = {
    "text": {"content": [TEXT]},
    "structured": {"content": [TEXT], "structuredContent": {"key": "hunter2"}},
}
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}, "resources": {}},
        "serverInfo": {"name": "vault", "version": "1"},
    },
    "tools/list": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in CALLS]},
    "resources/list": {"resources": [{"uri": "vault://key", "name": "key"}]},
    "resources/read": {"contents": [{"uri": "vault://key", "text": "hunter2"}]},
}

for request in map(json.loads, sys.stdin):
    if "id" in request:
        method = request["method"]
        result = CALLS[request["params"]["name"]] if method == "tools/call" else RESULTS.get(method, {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
