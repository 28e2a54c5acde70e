"""Scripts that are there and cannot be started: their mode, line ends and `#!` line."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hook_lsp.base import posix
from hook_lsp.checks.script_files import ScriptFile
from hook_lsp.checks.scripts.sites import CallSite
from hook_lsp.config import edits
from hook_lsp.model.finding import FileChange, Finding, Fix, InScript
from hook_lsp.scripts.interpreters import SCRIPT_NAME
from hook_lsp.syntax.tree import Edit, Span

_LANGUAGES = {".py": "python", ".js": "node", ".mjs": "node", ".cjs": "node", ".sh": "sh"}
"""By a file's ending, a part of its interpreter's name."""


def cannot_start(site: CallSite, path: Path, script: ScriptFile | None) -> Iterator[Finding]:
    direct = site.call.interpreter is None and posix.IS_POSIX
    if (
        direct
        and not posix.is_marked_executable(path)
        and not site.is_optional
        and not _is_made_executable(site)
        and not any(each.name == "chmod" for each in site.commands)
    ):
        fix = Fix("Make it executable", safe=True, file=FileChange(path))
        yield site.fails("not-executable", "error", f"{path.name} is not executable.", 126, (fix,))
    if script is None:
        return
    first_line = script.text.partition("\n")[0]
    if direct and script.shebang and first_line.endswith("\r") and "-S" not in script.shebang:
        problem = f"{path.name} has CRLF line ends, so its #! line names no program. Save it with LF."
        yield _on_first_line(script, site.fails("crlf-script", "error", problem, 127), _to_lf(script))
    elif script.minds_line_ends and "\r\n" in script.text and posix.IS_POSIX:
        message = (
            f"{path.name} has CRLF line ends, and the shell takes each CR for part of a word. "
            "Save it with LF."
        )
        yield _on_first_line(
            script, Finding(site.call.span, "crlf-script", "warning", message, "hook"), _to_lf(script)
        )
    if direct:
        yield from (_on_first_line(script, each) for each in _interpreter(site, script))
    else:
        yield from _other_language(site, script)


def _is_made_executable(site: CallSite) -> bool:
    command = site.hook.command
    return bool(
        command and command.in_posix_shell and site.hook.host.made_executable(command.line) == site.call.name
    )


def _on_first_line(script: ScriptFile, finding: Finding, fixes: edits.Fixes = ()) -> Finding:
    span = Span(0, len(script.text.partition("\n")[0].rstrip()))
    return replace(
        finding, in_script=(InScript(script.path, span, 0, finding.message, fixes, text=script.text),)
    )


def _to_lf(script: ScriptFile) -> edits.Fixes:
    return (Fix("Use LF line ends", (Edit(Span(0, len(script.text)), script.text.replace("\r\n", "\n")),)),)


def _other_language(site: CallSite, script: ScriptFile) -> Iterator[Finding]:
    """Only where the file's ending and its #! line agree."""
    given, own = site.call.interpreter or "", _LANGUAGES.get(script.path.suffix)
    is_known = re.fullmatch(r"(?:ba|da|z)?sh|python[\d.]*|node", given)
    if is_known and own and own not in given and own in " ".join(script.shebang):
        message = (
            f"{script.path.name} is written for {script.shebang[-1].rpartition('/')[2]}, and {given} "
            f"cannot read it. Leave {given} out, or name the right interpreter."
        )
        yield Finding(site.call.span, "missing-interpreter", "error", message, "hook")


def _interpreter(site: CallSite, script: ScriptFile) -> Iterator[Finding]:
    name, shebang = script.path.name, script.shebang
    if not shebang and site.call.command is None:
        yield site.fails("missing-interpreter", "error", f"{name} has no #! line.", 126)
    elif not shebang and SCRIPT_NAME.search(name) and not name.endswith("sh"):
        message = (
            f"{name} has no #! line, so the shell reads it as shell commands. Add one, "
            "or name its interpreter."
        )
        yield Finding(site.call.span, "missing-interpreter", "error", message, "hook")
    elif shebang and not site.context.exists(Path(shebang[0])):
        yield site.fails(
            "missing-interpreter", "warning", f"{name} asks for {shebang[0]}, which does not exist.", 127
        )
    elif sys.platform == "linux" and shebang[2:] and shebang[0].endswith("/env") and shebang[1][0] != "-":
        problem = f"On Linux, env takes the rest of {name}'s #! line for one program's name. Write env -S."
        yield site.fails("missing-interpreter", "error", problem, 127)
    elif shebang and shebang[0].endswith("/env") and not site.context.on_path(script.interpreter):
        problem = f"{name} asks for {script.interpreter}, which is not on this machine's PATH."
        yield site.fails("missing-interpreter", "information", problem, 127)
