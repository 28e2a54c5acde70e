"""Reads the text out of a tool's result, whichever host shaped it."""

import json


def result_text(result: object) -> str:
    """The text of a tool result in any of the usual shapes, or else its JSON."""
    match result:
        case str():
            return result
        case {"stdout": str(out), "stderr": str(errors)}:
            return "\n".join(filter(None, (out, errors)))
        case {"content": str(text)} | {"file": {"content": str(text)}} | {"stdout": str(text)}:
            return text
        case {"type": "text", "text": str(text)}:
            return text
        case {"text": str(text), **rest} if not rest:
            return text
        case [{"type": "text"} | {"text": str()}, *_]:
            return "\n".join(map(result_text, result))
    return json.dumps(result, ensure_ascii=False)
