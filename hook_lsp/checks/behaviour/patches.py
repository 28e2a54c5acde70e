"""A program that looks for a file's path or text, on a host whose edits all come as patches."""

from collections.abc import Iterator

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import quoted
from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.fixes import advice_for
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.tools import input_key, selected_names
from hook_lsp.hosts import DEFAULT_HOST, guesses
from hook_lsp.model.event import Role
from hook_lsp.model.tool import Argument, ToolKind

_READS_PATCHES = Regex(r"\*\*\*|\\\*|Begin Patch|(?:Add|Update|Delete)[\w|()? :]*File|(?i:_patch\w*\()")


def patch_findings(program: Program) -> Iterator[ScriptFinding]:
    hook, tool = program.hook, program.hook.host.tool_of(ToolKind.WRITE)
    if not (tool and tool.kind is ToolKind.PATCH and tool.name in selected_names(hook)):
        return
    behaviour, holder = program.behaviour, input_key(hook, Role.ARGUMENTS)
    patch = (holder, tool.key(Argument.PATCH) or "")
    if behaviour.unread or _READS_PATCHES.search(behaviour.code) or not program.gets_input:
        return
    writers = filter(None, map(DEFAULT_HOST.tool_of, (ToolKind.WRITE, ToolKind.EDIT)))
    absent = {(holder, field.name) for each in writers for field in each.input.fields}
    guessed = {(holder, name) for name in guesses.ARGUMENTS[Argument.PATH]} - {patch}
    for each in program.reads:
        paths = {path[:2] for path in each.paths}
        if paths & absent and paths <= absent | guessed and program.is_for_event(each):
            name = next(path[1] for path in each.paths if path[:2] in absent)
            message = (
                f"{hook.host.title} edits files with {tool.name}, whose input has no field {quoted(name)}, "
                f"so this never finds a value. Read the patch from {advice_for(program).field(patch)}, "
                "or let `hook-lsp connect` pass each of its files to this hook."
            )
            yield ScriptFinding(each, "unknown-input", message)
            return
