"""Rewrites a script so that its reader gets to code, or to an event, that it would not see by itself."""

import re
import textwrap
from collections.abc import Mapping

from hook_lsp.ide.scripts.blocks import Lines
from hook_lsp.ide.scripts.repairs import MARKER
from hook_lsp.scripts.facts import LanguageName, Launch

_NODE_STDIN = "require('fs').readFileSync(0, 'utf8')"
_STDIN: Mapping[LanguageName, str] = {
    "python": "sys.stdin.read()",
    "javascript": _NODE_STDIN,
    "typescript": _NODE_STDIN,
}
_NODE_CALL = f"{{function}}\nconst e_ = JSON.parse({_NODE_STDIN});\n{{name}}({{arguments}});\n"
_CALLS: Mapping[LanguageName, str] = {
    "shell": "{script}\n{name}\n",
    "python": "import json, sys\n{function}\ne_ = json.load(sys.stdin)\n{name}({arguments})\n",
    "javascript": _NODE_CALL,
    "typescript": _NODE_CALL,
}
_HANDED_OVER = re.compile(
    r"""(?:os\.(?:environ\[|environ\.get\(|getenv\()["'](\w+)["'][^\])]*[\])]|process\.env\.(\w+))"""
    r"|(?:sys|process)\.argv\[(\d)\]"
)


def with_call(language: LanguageName, text: str) -> str | None:
    """A program that calls the function around the marker, with the event for each of its parameters."""
    around = Lines(text).around(text.count("\n", 0, text.index(MARKER)))
    functions = [each for each in around if each.function]
    if not functions:
        return None
    function = textwrap.dedent(functions[-1].text)
    count = function.partition(")")[0].count(",") + 1
    return _CALLS[language].format(
        script=text, function=function, name=functions[-1].function, arguments=", ".join(["e_"] * count)
    )


def with_event_on_stdin(shell: str, launch: Launch) -> str | None:
    """The text of an inline program that the shell hands the event in a variable or an argument.

    It reads stdin instead. None if the program is handed no event.
    """
    if launch.program is None or launch.program[0] not in _STDIN:
        return None
    language, text = launch.program
    holders = set(re.findall(r'(\w+)="?\$\(cat(?: -| /dev/stdin)?\)', shell))
    holders |= {new for new, old in re.findall(r'(\w+)="?\$\{?(\w+)', shell) if old in holders}
    start = next((index for index, word in enumerate(launch.argv) if word == "-" or MARKER in word), 0)
    arguments = [word.strip("${}") for word in launch.argv[start:]]

    def read_stdin(found: re.Match[str]) -> str:
        name = "".join(arguments[int(found[3]) :][:1]) if found[3] else found[1] or found[2]
        return _STDIN[language] if name in holders else found[0]

    changed = _HANDED_OVER.sub(read_stdin, text)
    return None if changed == text else ("import sys\n" if language == "python" else "") + changed
