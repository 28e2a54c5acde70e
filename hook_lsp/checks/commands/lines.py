"""Command lines that the shell reads otherwise than their author does."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import VARIABLE, quoted
from hook_lsp.checks.commands import dialect, exec_form
from hook_lsp.checks.consequences import consequence
from hook_lsp.checks.context import Context
from hook_lsp.checks.handler_keys import option_key
from hook_lsp.checks.variables import first_arguments, input_field, is_quoted_by_host, never_set, reference
from hook_lsp.config import edits
from hook_lsp.config.hooks import Hook
from hook_lsp.hosts.foreign import PLUGIN_OPTION_PREFIX
from hook_lsp.model.finding import Cost, Finding, Severity
from hook_lsp.model.handler import Option
from hook_lsp.model.tool import Argument
from hook_lsp.scripts.interpreters import SCRIPT_NAME
from hook_lsp.scripts.invocations import path_variables, shell_script
from hook_lsp.shell.inline import inner_scripts
from hook_lsp.shell.needs import bash_only, terminal
from hook_lsp.shell.parsing import Command, Script, Word, source
from hook_lsp.syntax.tree import Node, Span

_TEMPLATE = Regex(r"\$\{(tool_(?:input|response)\.[\w.]+)\}|\{\{ ?(tool_[\w.]+|file(?:_path)?) ?\}\}")
_READ = Regex(r"\$(?:(\w+)|\{(\w+)(?:[#%][^}]*)?\})")
"""Not one with a default, as in ${NAME:-x}: its author knows that it may be missing."""
_OTHER_NOTATION = Regex(r"\$\((\w+)\)|\$env:(\w+)")


def check(context: Context) -> Iterator[Finding]:
    for hook in context.file.hooks:
        node = hook.handler.node_of(Option.COMMAND)
        if hook.command is None or node is None or node.damaged:
            continue
        if hook.command.args is not None:
            yield from exec_form.check(context, hook, node)
        elif not node.text.strip():
            message = "The command is empty, so this hook does nothing."
            yield Finding(node.span, "missing-field", "warning", message, "hook")
        elif script := shell_script(hook):
            yield from _traps(context, hook, node)
            yield from _Line(context, hook, node, script).findings()


def _traps(context: Context, hook: Hook, node: Node) -> Iterator[Finding]:
    """The host's own findings, moved from the command's text to the file's."""
    for trap in hook.host.command_traps(node.text, path_variables(hook)):
        fixes = tuple(
            moved
            for fix in trap.fixes
            for edit in fix.edits
            for moved in edits.splice(context.tree, node, *edit.span, edit.text, fix.title, safe=fix.safe)
        )
        yield replace(trap, span=node.part(*trap.span), fixes=fixes)


class _Line:
    def __init__(self, context: Context, hook: Hook, node: Node, script: Script) -> None:
        self.context, self.hook, self.node, self.script = context, hook, node, script
        variables = hook.host.variables_for(hook.event.name, hook.source.scope)
        self.paths = {each.name for each in variables if each.is_path}

    def findings(self) -> Iterator[Finding]:
        # Inside a program for another language, such as JavaScript, the same text is that language's.
        if (found := _TEMPLATE.search(self.script.text)) and "`" not in self.script.text:
            name = found[1] or found[2]
            field = input_field(self.hook, Argument.PATH) if name.startswith("file") else name
            message = f"Nothing fills this in. The event comes as JSON on stdin: read it with jq -r .{field}"
            yield self._finding(Span(*found.span()), "unset-variable", "warning", message)
        elif (found := re.search(r"\$\{user_config\.(\w+)\}", self.script.text)) and (
            args := option_key(self.hook.host, Option.ARGS)
        ):
            message = (
                f'A plugin\'s options are filled in only with "{args}", so this hook fails. '
                f"Read ${PLUGIN_OPTION_PREFIX}{found[1].upper()} instead."
            )
            yield self._finding(Span(*found.span()), "unset-variable", "error", message, "hook")
        elif error := dialect.syntax_error(self.script):
            outcome = consequence(self.hook, 2, f"{self.hook.host.shell}: syntax error")
            message = f"The shell cannot read this: {error[1]}. It exits with 2, {outcome}."
            yield self._finding(error[0], "shell-syntax", "error", message, "hook")
        elif test := dialect.cramped_test(self.script):
            message = "[ is a command, and needs a space after it and before its ]. This test always fails."
            yield self._finding(test, "shell-syntax", "warning", message)
        elif not self.script.root.has_error:
            yield from self._dialect()
            yield from self._unset()
            yield from self._other_notations()
            yield from self._argument()
            yield from self._terminal()
            for command in self.script.commands:
                yield from self._words(command)

    def _finding(
        self,
        span: Span,
        code: str,
        severity: Severity,
        message: str,
        cost: Cost = None,
        fixes: edits.Fixes = (),
    ) -> Finding:
        return Finding(self.node.part(*span), code, severity, message, cost, fixes)

    def _write(self, span: Span, text: str, title: str = "", *, safe: bool = False) -> edits.Fixes:
        return edits.splice(self.context.tree, self.node, *span, text, title or f"Write {text}", safe=safe)

    def _rename(self, name: Span, meant: str) -> edits.Fixes:
        is_bare = self.script.text[name.start - 1] == "$"
        return self._write(name, reference(self.hook.host, meant)[1:] if is_bare else meant)

    def _dialect(self) -> Iterator[Finding]:
        host, text = self.hook.host, self.script.text
        if host.shell != "bash" and (found := next(bash_only(self.script), None)):
            severity, outcome = dialect.under_sh()
            message = (
                f"{found[1]} needs bash, and {host.title} runs commands in {host.shell}, "
                f'whatever "shell" says. {outcome}'
            )
            fixes = self._write(Span(0, len(text)), f"bash -c {shlex.quote(text)}", "Run it with bash -c")
            is_lost = severity == "warning" and dialect.is_lost_in_sh(self.script, found[0])
            span = self.script.span(found[0])
            yield self._finding(span, "bash-syntax", severity, message, "hook" if is_lost else None, fixes)
        for command in self.script.commands:
            for inner in inner_scripts(command) if command.name == "sh" else ():
                if found := next(bash_only(inner), None):
                    severity, outcome = dialect.under_sh()
                    span, message = (
                        self.script.span(command.words[0].node),
                        f"{found[1]} needs bash. {outcome}",
                    )
                    yield self._finding(
                        span, "bash-syntax", severity, message, None, self._write(span, "bash")
                    )

    def _unset(self) -> Iterator[Finding]:
        text = self.script.text
        inner = [script for command in self.script.commands for script in inner_scripts(command)]
        reads = (
            node for script in (self.script, *inner) for node in script.find("simple_expansion", "expansion")
        )
        names = [found[1] or found[2] for node in reads if (found := _READ.fullmatch(source(node).strip()))]
        for name in dict.fromkeys(names):
            is_own = re.search(rf"\b{name}=|\b(?:read|for)\b[-\w ]*\b{name}\b|\$\{{{name}:?[-=+?]", text)
            uses = [
                Span(*each.span(each.lastindex or 0))
                for each in _READ.finditer(text)
                if name in each.groups() and not name.isdigit()
            ]
            if is_own or not uses or not (unset := never_set(self.context, self.hook, name)):
                continue
            renames = [self._rename(use, unset.meant) for use in uses] if unset.meant else [()]
            fixes = edits.together(
                f"Write {reference(self.hook.host, unset.meant or name)}",
                renames[:1] if self.context.tree.format == "frontmatter" else renames,
            )
            if unset.text:
                wholes = (each for each in _READ.finditer(text) if name in each.groups())
                parts = [self._write(Span(*each.span()), unset.text) for each in wholes]
                fixes = edits.together(f"Write {unset.text}", parts)
            breaks_path = re.match(rf"""(?:\w+ )?"?\$\{{?{name}\}}?"?/[^;&|]*$""", text)
            severity: Severity = "error" if breaks_path and len(self.script.commands) == 1 else "warning"
            is_set = rf'(?:test|\[\[?) (?:-n )?"\$\{{?{name}\}}?"(?: \]\]?)?'
            cost: Cost = (
                "hook" if breaks_path or re.fullmatch(is_set, dialect.opening_test(self.script)) else None
            )
            yield self._finding(uses[0], "unset-variable", severity, unset.message, cost, fixes)

    def _other_notations(self) -> Iterator[Finding]:
        """Make's or PowerShell's way to write a variable, in the path of what is run."""
        for word in (word for command in self.script.commands for word in command.words[:2]):
            span = self.script.span(word)
            start = span.start + self.script.text.startswith('"', span.start)
            found = _OTHER_NOTATION.match(self.script.text, start)
            if found and (name := found[found.lastindex or 0]) in self.paths:
                span = Span(*found.span())
                message = f"The shell does not read {found[0]} as a variable. Write ${{{name}}}."
                yield self._finding(
                    span, "unset-variable", "error", message, "hook", self._write(span, f"${{{name}}}")
                )

    def _argument(self) -> Iterator[Finding]:
        node = next(first_arguments(self.script), None)
        if node and (unset := never_set(self.context, self.hook, "1")):
            yield self._finding(self.script.span(node), "unset-variable", "warning", unset.message)

    def _terminal(self) -> Iterator[Finding]:
        for command in () if self.hook.host.keeps_terminal else self.script.commands:
            inner = (each for script in inner_scripts(command) for each in script.commands)
            word = terminal(command)
            if word or any(map(terminal, inner)):
                span = self.script.span((word or command).node)
                yield self._finding(span, "no-terminal", "warning", dialect.no_terminal(self.hook.event))

    def _words(self, command: Command) -> Iterator[Finding]:
        targets = [each.target for each in command.redirects if each.target and each.operator != "<<<"]
        run = {call.name for call in self.context.calls(self.hook)}
        takes_code = command.name in ("echo", "printf") or any(inner_scripts(command))
        for word in (*command.words, *targets):
            if not (takes_code and word in command.words):
                yield from self._quoted(word, is_run=word.text in run)
                yield from self._unquoted(command, word)
        for word in command.words[:2]:
            yield from self._backslashes(word, is_program=word is command.words[0])

    def _quoted(self, word: Word, *, is_run: bool) -> Iterator[Finding]:
        first = word.pieces[0] if word.pieces else None
        if first is None or first.kind != "text" or not first.quote:
            return
        found, span = VARIABLE.match(first.text), self.script.span(first.node)
        if first.quote == "'" and found and (found[1] or found[2]) in (*self.paths, "HOME"):
            own = dict.fromkeys(self.paths, "/")
            if self.hook.host.command_line(found[0], {"HOME": "/"}, own) != found[0]:  # filled in regardless
                return
            why, text = f"In single quotes, {found[0]} stays as it is written", first.text
        elif is_run and first.text.startswith("~/"):
            why, text = "In quotes, ~ is not the home folder", "$HOME" + source(first.node)[2:-1]
        else:
            return
        plain = not re.search(r'["`\\$]', text[found.end() if found else 1 :])
        fixes = self._write(span, f'"{text}"', safe=is_run) if plain else ()
        message = f"{why}, so the shell looks for a file of that name."
        yield self._finding(
            span,
            "quoted-variable",
            "error" if is_run else "warning",
            message,
            "hook" if is_run else None,
            fixes,
        )

    def _unquoted(self, command: Command, word: Word) -> Iterator[Finding]:
        if command.name == "[[" or word.node.type == "variable_assignment":
            return
        for piece in word.pieces:
            if piece.kind == "variable" and not piece.quote and piece.text in self.paths:
                if is_quoted_by_host(self.hook.host, piece.text, source(piece.node).strip()):
                    continue
                value, span = path_variables(self.hook).get(piece.text, ""), self.script.span(piece.node)
                # The target of a redirect is not split, unless the shell is bash.
                breaks = bool(re.search(r"\s", value)) and (
                    word in command.words or self.hook.host.shell == "bash"
                )
                message = (
                    f"Without quotes, the shell splits {quoted(value)} at its space, "
                    "so the path is not found."
                    if breaks
                    else "Without quotes, this breaks in a folder whose path has a space."
                )
                fixes = self._write(span, f'"{source(piece.node)}"', "Put it in quotes", safe=True)
                severity: Severity = "error" if breaks else "information"
                yield self._finding(
                    span, "unquoted-variable", severity, message, "hook" if breaks else None, fixes
                )

    def _backslashes(self, word: Word, *, is_program: bool) -> Iterator[Finding]:
        bare = "".join(
            "_" if each.quote or each.kind != "text" else source(each.node) for each in word.pieces
        )
        if re.search(r".\\[\w.]", bare) and (is_program or SCRIPT_NAME.search(word.text)):
            span = self.script.span(word)
            text = re.sub(r"\\(?=[\w.])", "/", self.script.text[span.start : span.end])
            message = (
                f"The shell removes these backslashes, and looks for {quoted(word.text)}. "
                "Slashes work on Windows too."
            )
            yield self._finding(
                span, "backslash-path", "error", message, "hook", self._write(span, text, safe=True)
            )
