"""Workflow commands of GitHub Actions."""

from hook_lsp.base.text import printable
from hook_lsp.base.wire import Json


def workflow_command(level: str, properties: Json, message: str) -> str:
    pairs = ",".join(f"{name}={_escape(str(value), ':,')}" for name, value in properties.items())
    return f"::{level} {pairs}::{_escape(message)}\n"


def _escape(text: str, also: str = "") -> str:
    return printable(text.translate({ord(each): f"%{ord(each):02X}" for each in "%\r\n" + also}))
