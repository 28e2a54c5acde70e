"""Output that is meant as one JSON object, and does not parse as one."""

import re

from hook_lsp.base.lazy import Regex
from hook_lsp.checks.behaviour.conditions import implies, is_caught
from hook_lsp.checks.behaviour.exit_rules import sends_to_background
from hook_lsp.checks.behaviour.fixes import advice_for
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.hosts import guesses
from hook_lsp.model.event import Role
from hook_lsp.model.tool import Argument
from hook_lsp.scripts.facts import FieldPath, Print
from hook_lsp.scripts.templates import HOLE, read_object

_STRING = Regex(r'"(?:[^"\\]|\\.)*"', re.DOTALL)
_FREE_TEXT = (Role.PROMPT, Role.RESULT, Role.LAST_MESSAGE, Role.ERROR)
_FREE_ARGUMENTS = (
    Argument.COMMAND,
    Argument.CONTENT,
    Argument.NEW_TEXT,
    Argument.OLD_TEXT,
    Argument.PROMPT,
    Argument.PATTERN,
    Argument.QUERY,
)


def unparsed_output(program: Program, output: Print) -> str | None:
    text, advice = output.text.strip(), advice_for(program)
    if not (text.startswith("{") and guesses.OUTPUT_KEY.search(text)):
        return None
    opening = f"This output is not valid JSON, so {program.hook.host.title} reads none of its fields."
    if read_object(_STRING.sub(lambda found: found[0].replace("\n", " "), text)) is not None:
        return f"{opening} A string in it contains a raw line break. {advice.serialise}"
    # A hole may hold any piece of JSON, though none that would repair a key's quotes.
    has_bad_key = re.match(r"\{\s*['A-Za-z]", text)
    if not has_bad_key and (HOLE in text or _may_be_a_piece(program, output)):
        return None
    # The quotes that are printed are not those that are written.
    if has_bad_key and text not in output.place.source:
        return f"{opening} {advice.lost_quotes}"
    return f"{opening} Check its quotes, commas and braces. {advice.serialise}"


def _may_be_a_piece(program: Program, output: Print) -> bool:
    behaviour = program.behaviour
    others = [each.text for each in behaviour.prints if each.stream == output.stream and each is not output]
    may_go_on = not output.text.rstrip().endswith("}") and (others or behaviour.launches)
    return bool(may_go_on) or any(other.lstrip().startswith(("}", ",", '"', "]")) for other in others)


def mixed_output(program: Program, output: Print) -> str | None:
    # After such a line the host reads the rest a line at a time.
    first = next((each for each in output.after if each.stream == "stdout"), None)
    if first and sends_to_background(program.hook, first):
        return None
    for earlier in output.after:
        texts = [each.text.replace(HOLE, "").strip() for each in (earlier, output) if each.fields is None]
        if earlier.stream == output.stream and _has_answer(earlier, output) and all(texts):
            return _other_text(program, output) if texts else _two_objects(program)
    return None


def later_output(program: Program, output: Print, last: Print | None) -> str | None:
    """Reports JSON in a branch that goes on to the program's last print."""
    # One print of a variable gives a fact for each value that it may have.
    if not last or (last.place, last.step) == (output.place, output.step) or output.stream != last.stream:
        return None
    if last.fields is None and not last.text.replace(HOLE, "").strip():
        return None
    if output in last.after or not (_has_answer(output) and implies(output, last)):
        return None
    own = [each for each in output.conditions if each not in last.conditions]
    # Only a plain test is known to lead on to what follows it.
    if not own or any(each.holds is None or is_caught(each) for each in (*own, *last.conditions[-1:])):
        return None
    if program.behaviour.unread or any(
        output in each.said and last not in each.said for each in program.exits
    ):
        return None
    return _other_text(program, output) if last.fields is None else _two_objects(program)


def pasted_field(program: Program, output: Print) -> str | None:
    path = next((each for each in output.pasted if _is_free_text(program, each)), None)
    if not (path and _has_answer(output)):
        return None
    return (
        f"The text of {'.'.join(path)} is pasted into this JSON. One quote or line break in it makes "
        f"the JSON invalid, and {program.hook.host.title} then reads none of its fields. "
        + advice_for(program).serialise
    )


def _is_free_text(program: Program, path: FieldPath) -> bool:
    """Whether quotes and line breaks are usual in the field, as they are not in a name or a path."""
    roles = program.hook.event.roles
    if Role.ARGUMENTS in roles and path[:1] == roles[Role.ARGUMENTS].path:
        keys = {tool.key(role) for tool in program.hook.host.tools.values() for role in _FREE_ARGUMENTS}
        return not path[1:] or path[1] in keys
    return any(role in roles and path[:1] == roles[role].path[:1] for role in _FREE_TEXT)


def _has_answer(*prints: Print) -> bool:
    return any(each.fields and guesses.OUTPUT_KEY.search(each.text) for each in prints)


def _other_text(program: Program, output: Print) -> str:
    return (
        f"Other text shares {output.stream} with this JSON, so {program.hook.host.title} reads none "
        "of it. Print one JSON object on stdout, and everything else on stderr."
    )


def _two_objects(program: Program) -> str:
    return (
        f"This is one of two JSON objects in the same output, so {program.hook.host.title} reads neither. "
        "Exit after the first, or print them as one."
    )
