"""Which hooks run each of the scripts that are open in an editor."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hook_lsp.base.frozen import frozen
from hook_lsp.checks.behaviour.programs import programs
from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.scripts.facts import LanguageName
from hook_lsp.scripts.languages import language_of
from hook_lsp.scripts.surroundings import Start


@frozen
class ScriptUse:
    """A hook runs the file, itself or through a script that loads it."""

    path: Path
    hook: Hook
    language: LanguageName | None
    start: Start


def script_uses(context: Context) -> Iterator[ScriptUse]:
    if any(path in context.buffers for path in context.texts):
        for hook in context.file.hooks:
            uses = {use.path: use for use in _uses(context, hook)}
            yield from (use for path, use in uses.items() if path in context.buffers)


def _uses(context: Context, hook: Hook) -> Iterator[ScriptUse]:
    """Yields the hook's uses of scripts. Where two are for one file, the later has more detail."""
    for script in context.scripts(hook):
        yield ScriptUse(script.path, hook, script.language, Start(script.path, script.interpreter))
    for program in programs(context, hook):
        for path in program.loaded:
            if path.suffix != ".json":
                language = language_of(program.start.interpreter, path) or program.language
                yield ScriptUse(path, hook, language, replace(program.start, path=path))
        if program.script and not program.inside:
            yield ScriptUse(program.script.path, hook, program.language, program.start)
