"""How a shell program gets at the event, and the ways in which it misses it."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.cuts import cut_at_quote
from hook_lsp.scripts.facts import Defect, Input, LanguageName
from hook_lsp.scripts.languages import read_program
from hook_lsp.scripts.languages.shell.state import DRAINED, State
from hook_lsp.scripts.surroundings import Start, Surroundings
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell.parsing import ancestors, source

GREPS = ("grep", "egrep", "fgrep")
FILTERS = (
    *GREPS,
    "sed",
    "awk",
    "tee",
    "head",
    "tail",
    "tr",
    "cut",
    "dd",
    "curl",
    "yq",
    "jaq",
    "cat",
    "xargs",
)
LOOKS_UP = r"\b(?:command +-[vV]|which|type(?: +-\w)?|hash) +"
_NAMES_STDIN = Regex(r"\b(?:sys|process|Bun|Deno)\.stdin|readFileSync\(\s*(?:0|./dev/stdin)")
_FROM_ARGUMENT = Regex(
    r'(?i:\w*(?:file|path|cmd|command|tool|input|prompt|payload|json)\w*)="?\$(?:[1*@]|\{1(?::?-)?\})"?'
    r"""|(?:echo|printf +\S+) +"?\$1"? *\| *(?:jq|grep)\b.*"""
    r'|case +"?\$[1*]"? +in\s+\*[".]?\w[^)|*]*\*.*',
    re.DOTALL,
)
_EXPECTS_NO_ARGUMENT = Regex(r"\$#|\bset +(?:--|[^-+ ])|\$\{1:?[-=+][^}]")


def drain(state: State, node: Node) -> None:
    """Notes a command that reads its stdin to the end."""
    wiring, flow = state.wiring, state.flow
    if not wiring.is_inherited:
        return
    state.behaviour.reads_stdin = True
    is_retry = (
        flow.conditions and flow.conditions[-1].holds is not None and "-z " in flow.conditions[-1].source
    )
    is_discarded = wiring.stdout is None and source(node) == "cat"
    if is_drained(state) and not is_retry and not is_discarded:
        problem = "This reads stdin a second time, and gets nothing: the first read took the whole event."
        advice = 'Read it once with event=$(cat), and pipe printf %s "$event" to each command.'
        state.behaviour.defects.append(
            Defect(state.place(node), flow.conditions, "stdin-read-twice", problem, advice)
        )
    flow.variables[DRAINED] = "yes"


def is_drained(state: State) -> bool:
    return state.wiring.is_inherited and state.flow.variables[DRAINED] == "yes"


def filters_stdin(argv: Sequence[str]) -> bool:
    """Whether the command is a `grep` or `sed` with a pattern, plain options and no file."""
    options = [each for each in argv[1:] if each.startswith("-")]
    plain = r"-[nEre]+" if argv[0] == "sed" else r"-[EFGPabcehHilnoqsvwx]+|-m1"
    is_plain = all(re.fullmatch(plain, each) for each in options)
    return argv[0] in (*GREPS, "sed") and is_plain and len(argv) - len(options) == 2


def reads_event(language: LanguageName, text: str, interpreter: str) -> bool:
    """Whether a program that is given as text reads stdin whichever way it goes."""
    if language == "shell" or not _NAMES_STDIN.search(text):
        return False
    behaviour = read_program(language, text, Surroundings(Start(interpreter=interpreter)))
    is_optional = re.search(r"isatty|isTTY|\bor +sys\.stdin|\belse\b.*stdin", behaviour.code)
    return bool(behaviour.reads or behaviour.reads_stdin) and not is_optional


def note_heredoc(state: State, node: Node, interpreter: str) -> None:
    """For an interpreter that takes its program from stdin, when that program reads stdin too."""
    problem = f"{interpreter} takes its program from stdin here, so the program finds no event there."
    advice = "Put the program in a file of its own, or give it as an argument."
    state.behaviour.defects.append(
        Defect(state.place(node), state.flow.conditions, "stdin-replaced", problem, advice)
    )


def note_cut(state: State, node: Node, argv: Sequence[str]) -> None:
    """For a `grep -o` or `sed` that is given the event."""
    is_cutter = argv[0] == "sed" or (argv[0] in GREPS and any(re.match(r"-\w*o", each) for each in argv))
    if is_cutter and filters_stdin(argv) and state.wiring.stdin == Input():
        note_patterns(state, node, argv[1:])


def note_patterns(state: State, node: Node, patterns: Sequence[str]) -> None:
    """Reports a pattern that takes a JSON string to end at the first quote, escaped or not."""
    # As a fallback for a missing jq, it is a choice that the author has made.
    is_fallback = any(re.search(rf"{LOOKS_UP}|\bjq\b|JQ|_jq", each.source) for each in state.flow.conditions)
    for pattern in () if is_fallback else patterns:
        state.behaviour.defects += cut_at_quote(
            pattern, state.place(node), state.flow.conditions, "Read it with jq -r."
        )


def note_arguments(state: State) -> None:
    """Reports a script that takes the event from `$1` alone, and is given nothing there."""
    start, behaviour = state.surroundings.start, state.behaviour
    if not start.path or start.arguments != () or behaviour.reads_stdin:
        return
    if _EXPECTS_NO_ARGUMENT.search(behaviour.code):
        return
    for node in state.file.script.find("variable_assignment", "pipeline", "case_statement"):
        takes_event = _FROM_ARGUMENT.fullmatch(source(node)) or _is_searched(source(node), behaviour.code)
        if takes_event and not _is_in_function(state, node):
            problem = "The script is given no arguments, so $1 is empty."
            advice = "The event comes as JSON on stdin."
            behaviour.defects.append(Defect(state.place(node), (), "event-in-arguments", problem, advice))
            return


def _is_searched(assignment: str, code: str) -> bool:
    """Whether it stores an argument in which the program then looks for a piece of text."""
    found = re.fullmatch(r'(\w+)="?\$(?:[1*@]|\{1(?::?-)?\})"?', assignment)
    search = r'"? *(?:(?:==? *|in\s+)\*[".]?\w|\| *grep\b(?!.*--))'  # an option is no part of the event
    return bool(found and re.search(rf"\$\{{?{found[1]}\}}?{search}", code))


def _is_in_function(state: State, node: Node) -> bool:
    """Other than a `main` that is handed the script's own arguments."""
    function = next((each for each in ancestors(node) if each.type == "function_definition"), None)
    name = source(function.child_by_field_name("name")) if function else HOLE
    calls = [each.argv for each in state.file.script.commands if each.name == name]
    return function is not None and calls != [[name, "$@"]]
