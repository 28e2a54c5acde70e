"""Holds whatever the proxy writes itself against ACP's own JSON Schema."""

import functools
import json

import jsonschema

from tests.agents import real


@functools.cache
def _definitions():
    return json.loads(real.acp_schema().read_text())["$defs"]


def _validate(value, name):
    jsonschema.Draft202012Validator({"$defs": _definitions(), "$ref": f"#/$defs/{name}"}).validate(value)


def _named(method, is_response):
    """None for an extension, of which the schema knows nothing."""
    for name, definition in _definitions().items():
        if definition.get("x-method") == method and name.endswith("Response") == is_response:
            return name
    assert method.startswith("_") or method == "session/fork", f"ACP has no method {method}"
    return None


def check_own_messages(receiver, sender):
    """Those that `receiver` got and `sender` never sent. Gives the names of the definitions that they fit."""
    passed, names = b"".join(sender.written).splitlines(keepends=True), set()
    asked = {each["id"]: each["method"] for each in _parsed(receiver.written) if {"id", "method"} <= {*each}}
    for message in _parsed(line for line in receiver.lines if line not in passed):
        assert message["jsonrpc"] == "2.0"
        _validate(message.get("id"), "RequestId")
        if "method" in message:
            name, value = _named(message["method"], False), message["params"]
            assert name is None or ("id" in message) == name.endswith("Request")
        elif "error" in message:
            name, value = "Error", message["error"]
        else:
            name, value = _named(asked[message["id"]], True), message["result"]
        if name:
            _validate(value, name)
            names.add(name)
    return names


def _parsed(chunks):
    for line in b"".join(chunks).splitlines():
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(message, dict) and not isinstance(message.get("id"), list | dict):
            yield message
