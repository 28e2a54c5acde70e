"""What a program does to the world outside it. A language's library is made of these."""

from collections.abc import Sequence
from dataclasses import replace

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts import tree
from hook_lsp.scripts.cuts import cut_at_quote
from hook_lsp.scripts.evaluator.forks import HANDLER
from hook_lsp.scripts.evaluator.state import Invocation, State
from hook_lsp.scripts.evaluator.texts import concatenate, text
from hook_lsp.scripts.evaluator.values import (
    ABSENT,
    EVENT_TEXT,
    STDERR,
    STDIN,
    STDOUT,
    Argument,
    Child,
    Choices,
    Drained,
    Either,
    Option,
    Value,
    is_literal,
    pasted_in,
)
from hook_lsp.scripts.facts import Condition, Decoding, Exit, Input, Launch, Lookup, Stream, TerminalUse
from hook_lsp.scripts.templates import HOLE

STDIN_IS_READ = "stdin is read"
EXIT_CODE = "exit code"
"""The key in the store of the code with which the program ends by itself."""
_STREAMS: dict[Value, Stream] = {STDOUT: "stdout", STDERR: "stderr"}
_SCRIPT = Regex(r"\.(?:sh|bash|py|[cm]?[jt]s)$")


def write(state: State, node: tree.Node, target: Value, parts: Sequence[Value]) -> None:
    streams = {_STREAMS.get(each) for each in state.values(target)}
    if len(streams) > 1 or target is UNKNOWN:
        state.behaviour.prints_unseen = True
        state.flow.streams |= {each for each in streams if each}
        return
    if not (stream := streams.pop()):
        return
    value, place = concatenate(state, parts, " "), state.place(node)
    if value is EVENT_TEXT:  # passing the event on says nothing
        state.flow.streams |= {stream}
        return
    if not isinstance(value, Either):
        state.flow.print(place, stream, str(text(state, value)), pasted_in(value))
        return
    texts = [
        (conditions, str(text(state, each)), pasted_in(each))
        for each, choices in value.options
        if (conditions := _conditions(state, choices))
    ]
    state.flow.print_one_of(place, stream, texts)


def leave(state: State, node: tree.Node, code: Value) -> None:
    """Ends the program, once for each value that the code may have."""
    state.behaviour.exits += endings(state, node, code)
    state.flow.ended = "exit"


def endings(state: State, node: tree.Node, code: Value) -> list[Exit]:
    found = []
    for value, choices in state.options(code):
        if isinstance(value, Child):
            launches = state.behaviour.launches
            launches[value.launch] = replace(launches[value.launch], is_last=True)
        number = value % 256 if isinstance(value, int) else 0 if value is None or value is ABSENT else None
        ending = state.flow.ending(state.place(node), number)
        if not isinstance(code, Either):
            found.append(ending)
        elif conditions := _conditions(state, choices):
            found.append(_chosen(state, replace(ending, conditions=conditions), choices))
    return found


def _chosen(state: State, ending: Exit, choices: Choices) -> Exit:
    """The exit as it is on the way that gave it its code."""
    if not choices:
        return ending
    first, prints = choices[0], state.behaviour.prints
    since = prints[max(first.prints, len(prints) - 50) :]
    said = [*first.said, *(each for each in ending.said if each in since or not first.origin)]
    return replace(
        ending,
        place=first.origin[0].place(first.origin[1].span) if first.origin else ending.place,
        said=tuple(each for each in dict.fromkeys(said) if _agree(each.conditions, ending.conditions)),
        streams=first.streams | {each.stream for each in since},
    )


def _conditions(state: State, choices: Choices) -> tuple[Condition, ...]:
    """What it takes to be here with a value that came by `choices`. Empty if that cannot be."""
    here = state.flow.conditions
    there = [condition for choice in reversed(choices) for condition in choice.conditions]
    both = tuple(dict.fromkeys((*here, *there)))
    if not _agree(both, there):
        return ()
    return both or (Condition("", None),)


def _agree(one: Sequence[Condition], other: Sequence[Condition]) -> bool:
    outcomes = {(each.source, each.origins, each.holds) for each in one if each.holds is not None}
    return not any(
        (each.source, each.origins, not each.holds) in outcomes for each in other if each.holds is not None
    )


def read_all(state: State, call: Invocation) -> Value:
    """Reads stdin to its end."""
    content = read_chunk(state, call.node)
    state.store[STDIN_IS_READ] = True
    return replace(content, is_fatal=True) if isinstance(content, Drained) else content


def read_chunk(state: State, node: tree.Node) -> Value:
    """A piece of what is left of stdin."""
    state.behaviour.reads_stdin = True
    return Drained(state.place(node), is_fatal=False) if state.store[STDIN_IS_READ] is True else EVENT_TEXT


def read_some(state: State, _call: Invocation | None = None) -> Value:
    state.behaviour.reads_stdin = True
    return EVENT_TEXT


def parse_json(state: State, call: Invocation) -> Value:
    given = state.narrowed(call.argument(0))
    if given == STDIN:
        given = read_all(state, call)
    if isinstance(given, Drained):
        report_drained(state, given, 1 if given.is_fatal and not state.attempts else None)
        return Input()  # as it is once the defect is gone
    if isinstance(given, Argument):
        report_argument(state, given)
    state.behaviour.decodings += [
        Decoding(state.place(call.node), state.flow.conditions, each.path, not state.attempts)
        for each in state.values(given)
        if isinstance(each, Input) and each.path
    ]
    is_reshaped = call.arguments[1:] or any(name.endswith("hook") for name in call.keywords)
    return Input() if EVENT_TEXT in state.values(given) and not is_reshaped else UNKNOWN


def note_terminal(state: State, call: Invocation) -> None:
    """For a call that opens the file that its first argument names."""
    if call.argument(0) == "/dev/tty":
        use = TerminalUse(state.place(call.node), state.flow.conditions, bool(state.attempts))
        state.behaviour.terminal_uses.append(use)


def report_drained(state: State, value: Drained, code: int | None = None) -> None:
    problem = "This reads stdin a second time, and gets nothing: the first read took the whole event."
    state.defect(value.place, "stdin-read-twice", problem, "Read it once, into a variable.", code)


def report_argument(state: State, value: Argument) -> None:
    """The defect is dropped at the end if the program reads stdin too."""
    problem = "This looks for the event in the arguments, but it comes as JSON on stdin."
    state.defect(value.place, "event-in-arguments", problem, "Read and parse stdin.", None)


def argument_in(state: State, value: Value) -> Argument | None:
    """The word of the command line that the value is, unless it has a real default."""
    values = [each for each in state.values(value) if each not in (None, ABSENT, "")]
    return values[0] if values and all(isinstance(each, Argument) for each in values) else None


def note_search(state: State, value: Value, sought: Value) -> None:
    """For a value in which the program looks for a piece of text. An option is no part of the event."""
    is_option = isinstance(sought, str) and sought.lstrip("/^").startswith("-")
    if not is_option and (argument := argument_in(state, value)):
        report_argument(state, argument)


def note_pattern(state: State, node: tree.Node, pattern: Value, subject: Value) -> Value:
    """For a regular expression that is matched against a text."""
    note_search(state, subject, pattern)
    conditions = state.flow.conditions
    is_fallback = state.behaviour.reads or any(each.source == HANDLER for each in conditions)
    if subject is EVENT_TEXT and isinstance(pattern, str) and not is_fallback:
        state.behaviour.defects += cut_at_quote(pattern, state.place(node), conditions, "Parse the JSON.")
    return UNKNOWN


def note_handover(state: State, call: Invocation, name: str) -> None:
    """For code out of sight that gets the whole event, and so may answer it."""
    launch = Launch(state.place(call.node), state.flow.conditions, (name,), (None, None), True, False, None)
    state.behaviour.unfollowed.append(launch)


def look_up(state: State, node: tree.Node, name: Value, default: Value, *, optional: bool) -> Value:
    """Reads an environment variable."""
    if not (isinstance(name, str) and is_literal(name)):
        return UNKNOWN
    if default not in (None, ABSENT, "", "{}"):
        state.settled_variables.add(name)
    state.lookups.append(Lookup(state.place(node), state.flow.conditions, name, optional))
    return state.surroundings.variables.get(name, UNKNOWN)


def set_variables(state: State, _call: Invocation) -> Value:
    """Stands for a call after which any environment variable may be set."""
    state.settled_variables.add(HOLE)
    return UNKNOWN


def redirect(state: State, _call: Invocation) -> Value:
    state.is_redirected = True
    return UNKNOWN


def start(
    state: State,
    node: tree.Node,
    argv: Sequence[Value],
    streams: tuple[Stream | None, Stream | None],
    stdin: Value,
    cwd: Value,
) -> Value:
    """Starts a child process, whose `streams` are the program's own."""
    behaviour = state.behaviour
    behaviour.reads_stdin |= stdin == STDIN
    gets_input = stdin is EVENT_TEXT or (stdin == STDIN and state.store[STDIN_IS_READ] is False)
    behaviour.prints_unseen |= any(streams)
    state.flow.streams |= {each for each in streams if each}
    words = tuple(str(text(state, each)) for each in argv)
    is_script = any(_SCRIPT.search(word) for word in words[:3]) and HOLE not in "".join(words[:2])
    launch = Launch(
        state.place(node), state.flow.conditions, words or (HOLE,), streams, gets_input, False, None
    )
    if not (is_script and any(streams)):
        behaviour.unfollowed += [launch] if gets_input else []
        return UNKNOWN
    behaviour.launches.append(replace(launch, folder=str(text(state, cwd)) if cwd is not None else "."))
    return Child(len(behaviour.launches) - 1)


def set_exit_code(state: State, call: Invocation) -> Value:
    choice = state.choice(object(), call.node)
    options = state.options(call.argument(0))
    state.store[EXIT_CODE] = Either(tuple(Option(value, (*choices, choice)) for value, choices in options))
    return UNKNOWN
