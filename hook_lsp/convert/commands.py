"""Rewrites a command so that another host's shell runs the same program with the same arguments."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping

from hook_lsp.model.host import Host
from hook_lsp.model.variable import REPOSITORY

_QUOTED = r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\""""
_NOTHING = "(?!)"
_REFERENCE = r"\$(?:\{\w+\}|[A-Za-z_]\w*)"


def rename_variables(text: str, names: Mapping[str, str]) -> str:
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def shell_line(words: Iterable[str], host: Host) -> str:
    """Joins a program and its arguments. The placeholders that `host` fills in become quoted variables."""
    if not host.fills_arguments:
        return " ".join(_shell_word(word, _NOTHING) for word in words)
    names = "|".join(each.name for each in host.variables if each.is_path)
    return " ".join(_shell_word(word, rf"\$\{{(?:{names})\}}") for word in words)


def with_exports(line: str, env: Mapping[str, str], *, fills: bool) -> str:
    """`fills` says that a `$NAME` in a value stood for that variable."""
    reference = _REFERENCE if fills else _NOTHING
    assignments = " ".join(f"{name}={_shell_word(value, reference)}" for name, value in env.items())
    return f"export {assignments}; {line}"


def in_folder(line: str, folder: str, host: Host) -> str:
    """`folder` is absolute, or starts at the project, which `host` has a variable for."""
    root = "" if os.path.isabs(folder) else f'"${{{host.project_variable}}}"/'
    return f"cd {root}{_shell_word(folder, _NOTHING)} || exit; {line}"


def from_repository(line: str, names: Iterable[str]) -> str:
    """For a host that has no variable for the project's folder. `names` are the old host's."""
    name = f"(?:{'|'.join(names)})"
    return re.sub(rf"\${name}\b|\$\{{{name}(?::-[^{{}}]*)?\}}", REPOSITORY, line)


def quote_pasted(line: str, host: Host) -> str:
    """Quotes the bare variables that `host` quotes by itself, for a host that leaves them to the shell."""
    for name in _pasted_variables(host):
        line = re.sub(rf"({_QUOTED})|\${name}\b", lambda found: found[1] or f'"{found[0]}"', line)
    return line


def brace_pasted(line: str, host: Host) -> str:
    """Leaves those variables to the shell. A default goes too, since the host always sets them."""
    for name in _pasted_variables(host):
        line = re.sub(rf"\${name}\b|\$\{{{name}:-[^{{}}]*\}}", f"${{{name}}}", line)
    return line


def _pasted_variables(host: Host) -> list[str]:
    """The variables whose `$NAME` the host replaces in the text of a command, even inside quotes."""
    names = (each.name for each in host.variables)
    return [name for name in names if host.command_line(f"${name}", {}, {name: "x"}) != f"${name}"]


def _shell_word(text: str, variable: str) -> str:
    # A literal `$` ends its quotes, so that a host which fills in variables finds no name after it.
    parts = [
        f'"{part}"' if index % 2 else shlex.quote(part).replace("$", "$''")
        for index, part in enumerate(re.split(f"({variable})", text))
        if part
    ]
    return "".join(parts) or "''"
