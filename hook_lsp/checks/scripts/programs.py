"""The programs and scripts that a command names: whether they are there, and can be started."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base import posix
from hook_lsp.base.text import closest, did_you_mean, quoted
from hook_lsp.checks.commands import dialect
from hook_lsp.checks.consequences import blocks, consequence
from hook_lsp.checks.context import Context
from hook_lsp.checks.script_files import ScriptFile
from hook_lsp.checks.scripts.templates import template
from hook_lsp.checks.variables import reference
from hook_lsp.config import edits
from hook_lsp.config.hooks import Hook
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import FileChange, Finding, Fix, Related, Severity
from hook_lsp.model.handler import Option
from hook_lsp.scripts.interpreters import SCRIPT_NAME, exit_without_script
from hook_lsp.scripts.invocations import Invocation, path_variables, shell_script
from hook_lsp.shell.parsing import parse_shell_file

_BUILTINS = re.compile(
    r"[.:\[]+|alias|break|cd|command|continue|declare|disown|echo|eval|exec|exit|export|false|getopts|hash|let|local"
    r"|mapfile|popd|printf|pushd|pwd|read|readonly|return|set|shift|shopt|source|test|time|trap|true|type|typeset"
    r"|ulimit|umask|unset|wait"
)
_BUILT = {"node_modules", ".venv", "venv", "dist", "build", "target", "vendor"}
_ASKS_FIRST = re.compile(r"(?:\[|\btest)\s+(?:!\s+)?-[efxrsd]\s|\bcommand -v\b|\b(?:which|type|hash) ")
_OPENS_TERMINAL = re.compile(r"""^[^#\n]*\bopen\(["']/dev/tty["']""", re.MULTILINE)
_LANGUAGES = {".py": "python", ".js": "node", ".mjs": "node", ".cjs": "node", ".sh": "sh"}
"""By a file's ending, a part of its interpreter's name."""
_MAKES_FILES = ("chmod", "cp", "mv", "ln", "curl", "wget", "make", "tee", "install")


def check(context: Context) -> Iterator[Finding]:
    for hook in context.file.hooks:
        node, script = hook.handler.node_of(Option.COMMAND), shell_script(hook)
        if node is None or node.damaged or (script and script.root.has_error):
            continue
        for call in context.calls(hook):
            # A host may fill in what the shell's quotes would keep as it is.
            if hook.host.command_line(call.name, {"HOME": "/"}, path_variables(hook)) == call.name:
                yield from _Check(context, hook, call).findings()


class _Check:
    def __init__(self, context: Context, hook: Hook, call: Invocation) -> None:
        self.context, self.hook, self.call = context, hook, call
        script = shell_script(hook)
        self.commands = script.commands if script else []
        self.is_optional = bool(script and _ASKS_FIRST.search(script.text))

    @property
    def _is_for_windows(self) -> bool:
        return posix.IS_POSIX and re.match(r"[A-Za-z]:", self.call.name) is not None

    def findings(self) -> Iterator[Finding]:
        call, path = self.call, self.call.path
        if call.name.startswith("/") and not posix.IS_POSIX:  # only Git Bash knows where that is
            return
        if call.is_relative and not self._is_for_windows:
            yield from self._relative()
        elif path is None:
            yield from self._program()
        if path is None:
            return
        if not self.context.exists(path) or (os.path.isdir(path) and not call.interpreter):
            yield from self._missing(path)
            return
        text = self.context.text(path)
        script = None if text is None else ScriptFile(call, path, text)
        if finding := next(self._cannot_start(path, script), None):
            yield finding
        elif script and script.language == "shell":
            yield from self._inside(script)
        elif script and script.language == "python" and (found := _OPENS_TERMINAL.search(script.text)):
            yield from self._no_terminal(
                script, script.text.count("\n", 0, found.start()), "except" in script.text
            )
        # Where the hook file is as open, the disk has no modes.
        if posix.anyone_may_write(path) and not posix.anyone_may_write(self.hook.source.path):
            message = (
                "Anyone on this machine may change this script, and it runs as you. Run chmod o-w on it."
            )
            yield Finding(call.span, "writable-script", "warning", message)

    def _fails(
        self, code: str, severity: Severity, problem: str, exit_code: int, fixes: edits.Fixes = ()
    ) -> Finding:
        """In a line of several commands, the exit code may be another's."""
        started = self.call.command or self.call.interpreter
        outcome = consequence(self.hook, exit_code if started else None, self._stderr(exit_code))
        how = (
            f"{self.call.interpreter} exits with {exit_code}" if self.call.interpreter else "It cannot start"
        )
        message = f"{problem} {how}, {outcome}." if len(self.commands) < 2 else problem
        return Finding(
            self.call.span, code, severity, message, None if severity == "information" else "hook", fixes
        )

    def _stderr(self, exit_code: int) -> str:
        why = "Permission denied" if exit_code == 126 else "No such file or directory"
        return f"{self.call.interpreter or self.hook.host.shell}: {self.call.name}: {why}"

    def _program(self) -> Iterator[Finding]:
        name, line = self.call.name, self.hook.command.line if self.hook.command else ""
        is_own = self.call.command and (
            _BUILTINS.fullmatch(name) or re.search(rf"PATH=|{re.escape(name)} ?\(\)", line)
        )
        if is_own or self.is_optional or self.context.on_path(name) or " " in name:
            return
        if SCRIPT_NAME.search(name):
            yield self._fails(
                "missing-script",
                "warning",
                f"Without a folder, {name} is looked for on PATH, and is not there.",
                127,
            )
        elif len(self.commands) == 1 and blocks(self.hook, 127, self._stderr(127)):
            problem = f"{quoted(name)} is not on this machine's PATH."
            yield self._fails("missing-program", "information", problem, 127)
        else:
            yield Finding(
                self.call.span,
                "missing-program",
                "information",
                f"{quoted(name)} is not on this machine's PATH.",
            )

    def _relative(self) -> Iterator[Finding]:
        hook, call = self.hook, self.call
        if any(each.name in ("cd", "pushd") for each in self.commands):
            return
        holds = "root" if hook.source.scope is Scope.PLUGIN else "project"
        variable = next(each.name for each in hook.host.variables if each.holds == holds)
        if holds == "root" and not self.is_optional and self.context.exists(hook.source.root / call.name):
            message = (
                "A plugin's hook starts in the agent's folder, not in the plugin's, "
                "so this path is not found."
            )
            yield Finding(call.span, "relative-path", "warning", message, "hook", self._anchor(variable))
        elif holds == "project" and hook.host.runs_in_cwd:
            message = "This path starts at the agent's current folder, so it breaks once the agent moves."
            yield Finding(call.span, "relative-path", "information", message, None, self._anchor(variable))

    def _anchor(self, variable: str) -> edits.Fixes:
        prefix = f'"{reference(self.hook.host, variable)}"' if self.call.command else f"${{{variable}}}"
        name = self.call.name
        return self._rewrite(
            name, f"{prefix}/{name.removeprefix('./')}", f"Start it at ${variable}", whole=True
        )

    def _rewrite(self, old: str, new: str, title: str, *, whole: bool = False) -> edits.Fixes:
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

    def _missing(self, path: Path) -> Iterator[Finding]:
        source = self.hook.source
        earlier = [
            each
            for each in self.commands
            if self.call.command and each.node.start_byte < self.call.command.node.start_byte
        ]
        if self.is_optional or any(each.name in _MAKES_FILES or "install" in each.argv for each in earlier):
            return
        if self.call.interpreter in ("node", "bun", "tsx") and not path.suffix:  # it tries endings of its own
            return
        home = source.project or source.root
        inside = path.is_relative_to(home) and not self._is_for_windows
        shown = path.relative_to(home) if inside else Path(self.call.name)
        if os.path.isdir(path):
            yield self._fails("missing-script", "error", f"{shown} is a folder.", 126)
            return
        severity: Severity = (
            "information" if _BUILT.intersection(shown.parts) else "error" if inside else "warning"
        )
        meant = (
            closest(path.name, os.listdir(path.parent), 0.85)
            if os.access(path.parent, os.R_OK) and path.parent.is_dir()
            else None
        )
        fixes = self._rewrite(path.name, meant, f"Write {meant}") if meant else ()
        if (
            inside
            and severity == "error"
            and not os.path.lexists(path)
            and (text := template(self.hook, path.suffix))
        ):
            fixes += (Fix(f"Create {shown}", file=FileChange(path, text)),)
        exit_code = exit_without_script(self.call.interpreter)
        yield self._fails(
            "missing-script", severity, f"There is no file {shown}.{did_you_mean(meant)}", exit_code, fixes
        )

    def _cannot_start(self, path: Path, script: ScriptFile | None) -> Iterator[Finding]:
        direct = self.call.interpreter is None and posix.IS_POSIX
        if (
            direct
            and not posix.is_marked_executable(path)
            and not self.is_optional
            and not any(each.name == "chmod" for each in self.commands)
        ):
            fix = Fix("Make it executable", safe=True, file=FileChange(path))
            yield self._fails("not-executable", "error", f"{path.name} is not executable.", 126, (fix,))
        if script is None:
            return
        first_line = script.text.partition("\n")[0]
        if direct and script.shebang and first_line.endswith("\r") and "-S" not in script.shebang:
            problem = f"{path.name} has CRLF line ends, so its #! line names no program. Save it with LF."
            yield self._fails("crlf-script", "error", problem, 127)
        elif script.language == "shell" and "\r\n" in script.text and posix.IS_POSIX:
            message = (
                f"{path.name} has CRLF line ends, and the shell takes each CR for part of a word. "
                "Save it with LF."
            )
            yield Finding(self.call.span, "crlf-script", "warning", message, "hook")
        if direct:
            yield from self._interpreter(script)
        else:
            yield from self._other_language(script)

    def _other_language(self, script: ScriptFile) -> Iterator[Finding]:
        """Only where the file's ending and its #! line agree."""
        given, own = self.call.interpreter or "", _LANGUAGES.get(script.path.suffix)
        is_known = re.fullmatch(r"(?:ba|da|z)?sh|python[\d.]*|node", given)
        if is_known and own and own not in given and own in " ".join(script.shebang):
            message = (
                f"{script.path.name} is written for {script.shebang[-1].rpartition('/')[2]}, and {given} "
                f"cannot read it. Leave {given} out, or name the right interpreter."
            )
            yield Finding(self.call.span, "missing-interpreter", "error", message, "hook")

    def _interpreter(self, script: ScriptFile) -> Iterator[Finding]:
        name, shebang = script.path.name, script.shebang
        if not shebang and self.call.command is None:
            yield self._fails("missing-interpreter", "error", f"{name} has no #! line.", 126)
        elif not shebang and SCRIPT_NAME.search(name) and not name.endswith("sh"):
            message = (
                f"{name} has no #! line, so the shell reads it as shell commands. Add one, "
                "or name its interpreter."
            )
            yield Finding(self.call.span, "missing-interpreter", "error", message, "hook")
        elif shebang and not self.context.exists(Path(shebang[0])):
            yield self._fails(
                "missing-interpreter", "warning", f"{name} asks for {shebang[0]}, which does not exist.", 127
            )
        elif sys.platform == "linux" and re.fullmatch(r"\S*/env [^-]\S* .+", " ".join(shebang)):
            problem = (
                f"On Linux, env takes the rest of {name}'s #! line for one program's name. Write env -S."
            )
            yield self._fails("missing-interpreter", "error", problem, 127)
        elif shebang and shebang[0].endswith("/env") and not self.context.on_path(script.interpreter):
            problem = f"{name} asks for {script.interpreter}, which is not on this machine's PATH."
            yield self._fails("missing-interpreter", "information", problem, 127)

    def _inside(self, file: ScriptFile) -> Iterator[Finding]:
        script = parse_shell_file(file.text)
        if script.root.has_error:
            return
        shell = file.interpreter if file.shebang or self.call.interpreter else self.hook.host.shell
        if shell in ("sh", "/bin/sh") and (found := next(dialect.bash_only(script), None)):
            severity, outcome = dialect.under_sh()
            message = f"{found[1]} needs bash, and {file.path.name} is run by sh. {outcome}"
            related = Related(file.path, found[0].start_point.row, f"{found[1]} needs bash.")
            yield Finding(self.call.span, "bash-syntax", severity, message, related=(related,))
        if word := next(filter(None, map(dialect.terminal, script.commands)), None):
            has_fallback = re.search(r"/dev/tty.*\|\||(?:\bif|\s-[rwec])\s.*/dev/tty", file.text)
            yield from self._no_terminal(file, word.node.start_point.row, bool(has_fallback))

    def _no_terminal(self, file: ScriptFile, line: int, has_fallback: bool) -> Iterator[Finding]:
        if self.hook.host.keeps_terminal:
            return
        related = Related(file.path, line, "It opens /dev/tty.")
        severity: Severity = "information" if has_fallback else "warning"
        message = dialect.no_terminal(self.hook.event)
        yield Finding(self.call.span, "no-terminal", severity, message, related=(related,))
