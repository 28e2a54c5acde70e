"""Where a script needs bash, or a terminal."""

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.facts import BashSyntax, TerminalUse
from hook_lsp.scripts.languages.shell.state import State
from hook_lsp.shell.needs import bash_only, terminal

_TERMINAL_FALLBACK = Regex(r"/dev/tty.*\|\||(?:\bif|\s-[rwec])\s.*/dev/tty")


def note_needs(state: State) -> None:
    """Looks at all of the current file, as `sh` fails even on some syntax that it would not run."""
    file, start, conditions = state.file, state.surroundings.start, state.flow.conditions
    if not start.path or conditions:  # the check of commands has inline text
        return
    if start.interpreter == "sh" and (found := next(bash_only(file.script), None)):
        state.behaviour.bash_syntax.append(BashSyntax(state.place(found[0]), (), found[1]))
    # A sourced file may hold functions that this hook never calls.
    if not file.path and (word := next(filter(None, map(terminal, file.script.commands)), None)):
        has_fallback = bool(_TERMINAL_FALLBACK.search(file.code))
        state.behaviour.terminal_uses.append(TerminalUse(state.place(word.node), (), has_fallback))
