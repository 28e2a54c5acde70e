"""One word of a command that names a program or a script, and the findings that are made about it."""

from functools import cached_property
from pathlib import PureWindowsPath

from hook_lsp.base import posix
from hook_lsp.checks.consequences import consequence
from hook_lsp.checks.context import Context
from hook_lsp.config import edits
from hook_lsp.config.hooks import Hook
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.scripts.invocations import Invocation, shell_script
from hook_lsp.shell.inline import inner_scripts
from hook_lsp.shell.parsing import Command

_FILE_TESTS = {"-e", "-f", "-x", "-r", "-s", "-d"}


class CallSite:
    def __init__(self, context: Context, hook: Hook, call: Invocation) -> None:
        self.context, self.hook, self.call = context, hook, call
        self.line = shell_script(hook)
        self.commands = self.line.commands if self.line else []
        self.in_powershell = bool(hook.command and hook.command.powershell and hook.command.args is None)

    @cached_property
    def all_commands(self) -> list[Command]:
        """With those inside `sh -c`."""
        inner = (each for one in self.commands for script in inner_scripts(one) for each in script.commands)
        return [*self.commands, *inner]

    @property
    def is_optional(self) -> bool:
        """Whether the command looks for a file or a program before it runs one."""
        return any(
            each.name in ("which", "type", "hash")
            or each.argv[:2] == ["command", "-v"]
            or (each.name in ("[", "[[", "test") and not _FILE_TESTS.isdisjoint(each.argv))
            for each in self.all_commands
        )

    @property
    def gives_exit_code(self) -> bool:
        """In a line of several commands the code may be another's, and PowerShell has rules of its own."""
        return len(self.commands) < 2 and not self.in_powershell

    @property
    def is_for_windows(self) -> bool:
        return posix.IS_POSIX and PureWindowsPath(self.call.name).drive.endswith(":")

    def fails(
        self, code: str, severity: Severity, problem: str, exit_code: int, fixes: edits.Fixes = ()
    ) -> Finding:
        started = self.call.command or self.call.interpreter
        outcome = consequence(self.hook, exit_code if started else None, self.stderr(exit_code))
        how = (
            f"{self.call.interpreter} exits with {exit_code}" if self.call.interpreter else "It cannot start"
        )
        message = f"{problem} {how}, {outcome}." if self.gives_exit_code else problem
        return Finding(
            self.call.span, code, severity, message, None if severity == "information" else "hook", fixes
        )

    def stderr(self, exit_code: int) -> str:
        why = "Permission denied" if exit_code == 126 else "No such file or directory"
        return f"{self.call.interpreter or self.hook.host.shell}: {self.call.name}: {why}"

    def rewrite(self, old: str, new: str, title: str, *, whole: bool = False) -> edits.Fixes:
        """Replaces the end of the call's word, where it stands there without quotes or escapes of its own."""
        tree, span = self.context.tree, self.call.span
        word = tree.text[span.start : span.end]
        root = self.hook.node.at(span.start)
        at = root.text.find(old)
        fits = word == old if whole else old in word
        return (
            edits.splice(tree, root, at, at + len(old), new, title)
            if fits and root.text.count(old) == 1
            else ()
        )
