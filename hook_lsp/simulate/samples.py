"""Plausible events, for a person who fires one by hand."""

from pathlib import Path

from hook_lsp.base.wire import Json
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host


def sample_input(host: Host, event: Event, project: Path, given: Json) -> Json:
    """`given`, with an example of whatever a hook is likely to read and that it leaves out."""
    examples: Json = {
        "tool_name": "Bash",
        "command": "echo hello",
        "file_path": str(project / "example.txt"),
        "notebook_path": str(project / "example.ipynb"),
        "prompt": "Hello",
        "message": "The agent is waiting for you",
        "last_assistant_message": "Done.",
        "title": host.title,
        "model": "example-model",
        "duration_ms": 10,
        "error_details": "An example of an error.",
        "permission_suggestions": [],
        "old_cwd": str(project),
        "new_cwd": str(project),
        "url": "https://example.com/",
    }
    fields = {each.name: examples[each.name] for each in event.inputs if each.name in examples} | given
    if event.on_tool and "tool_input" not in given:
        fields["tool_input"] = sample_arguments(host, str(fields["tool_name"]), examples)
    return fields


def sample_arguments(host: Host, tool_name: str, values: Json) -> Json:
    tool = host.tool(tool_name)
    needed = [each for each in tool.input.fields if each.required] if tool else []
    return {
        each.name: values.get(each.name, [] if "array" in each.shape.kinds else "example") for each in needed
    }
