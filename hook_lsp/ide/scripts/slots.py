"""Finds what the marker stands for, by reading the script and looking for the marker in its facts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import field, replace

from hook_lsp.base.frozen import frozen
from hook_lsp.ide.scripts.assumptions import with_call, with_event_on_stdin
from hook_lsp.ide.scripts.excerpts import versions
from hook_lsp.ide.scripts.repairs import MARKER, repairs, string_quote
from hook_lsp.scripts.facts import Behaviour, FieldPath, LanguageName
from hook_lsp.scripts.languages import read_program
from hook_lsp.scripts.surroundings import Surroundings

_MAX_NESTING = 3
_MAX_OBJECT = 2_000
_MAX_BRACES = 10
_COMMENT = re.compile(r"(?:(?:^|\s)(?:#|//).*|(?:^|\s)/\*(?s:(?!\*/).)*)\Z")
_JSON_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"?|[{}:,]|\w+')


@frozen
class Slot:
    """The place of a key or a value, in the event or in the output."""

    is_output: bool
    is_key: bool
    path: FieldPath
    """The path of the object that gets the key, or of the field that gets the value."""
    siblings: Mapping[str, str] = field(default_factory=dict)
    """The other keys of that object, each with its value if that is a string."""
    quote: str = ""
    """What a name must be put between, where the cursor is not in a string yet."""


def find_slots(language: LanguageName, text: str, surroundings: Surroundings) -> Iterator[Slot]:
    """The slots that the marker in `text` may be in, the surest first."""
    if slot := _read_versions(language, text, surroundings):
        yield slot
        return
    if (called := with_call(language, text)) and (slot := _read_versions(language, called, surroundings)):
        # The arguments are only assumed to be the event, which a real key on the way bears out.
        yield from [slot] if slot.is_output or slot.path or language == "shell" else []
    yield from _in_unprinted(language, text)


def _read_versions(language: LanguageName, text: str, surroundings: Surroundings) -> Slot | None:
    return next(filter(None, (_read(language, each, surroundings) for each in versions(text))), None)


def _read(language: LanguageName, text: str, surroundings: Surroundings, depth: int = 0) -> Slot | None:
    for repair in repairs(language, text):
        behaviour = read_program(language, repair.text, surroundings, tolerant=True)
        if slot := next(_slots(behaviour), None):
            return replace(slot, quote=string_quote(text) if slot.quote or repair.adds_quotes else "")
        for launch in behaviour.launches:
            if launch.program and MARKER in launch.program[1] and depth < _MAX_NESTING:
                inner = with_event_on_stdin(repair.text, launch)
                slot = _read(launch.program[0], inner or launch.program[1], surroundings, depth + 1)
                is_fed = inner or launch.gets_input or not any(MARKER in each for each in launch.argv)
                return (
                    slot if slot and (launch.streams[0] == "stdout" if slot.is_output else is_fed) else None
                )
    return None


def _in_unprinted(language: LanguageName, text: str) -> Iterator[Slot]:
    """Slots in an object that nothing prints yet. Only a nested one counts: its outer key gives it away."""
    before = text.partition(MARKER)[0][-_MAX_OBJECT:]
    if _COMMENT.search(before):
        return
    source = re.sub(r"\\?[\"']", '"', before) + MARKER
    needs_quotes = language in ("python", "shell")
    for found in reversed(list(re.finditer(r"\{", source))[-_MAX_BRACES:]):
        slot = _in_output(source[found.start() :])
        if slot and len(slot.path) > (not slot.is_key) and re.search(rf'[{{,:\n]\s*"?{MARKER}', source):
            is_bare = slot.is_key and not needs_quotes
            yield replace(slot, quote=string_quote(text) if slot.quote and not is_bare else "")


def _slots(behaviour: Behaviour) -> Iterator[Slot]:
    for read in behaviour.reads:
        yield from (Slot(False, True, path[: path.index(MARKER)]) for path in read.paths if MARKER in path)
    yield from (Slot(False, False, each.path) for each in behaviour.comparisons if MARKER in each.words)
    for each in behaviour.prints:
        if each.stream == "stdout" and MARKER in each.text and (slot := _in_output(each.text)):
            yield slot


def _in_output(text: str) -> Slot | None:
    """The slot in printed JSON, which may lack commas and closing brackets."""
    if not text.lstrip().startswith("{"):
        return None
    objects: list[tuple[FieldPath, dict[str, str]]] = []
    slot, key, previous = None, "", ""
    for token in _JSON_TOKEN.findall(text):
        word, quote = token.strip('"'), "" if token.startswith('"') else '"'
        if token == "{":
            objects.append(((*objects[-1][0], key) if objects else (), {}))
        elif not objects:
            break
        elif token == "}":
            path = objects.pop()[0]
            key = path[-1] if path else ""
        elif previous == ":":
            objects[-1][1][key] = word
            slot = Slot(True, False, (*objects[-1][0], key), {}, quote) if word == MARKER else slot
        elif token not in ":,":
            key = word
            objects[-1][1][key] = ""
            slot = Slot(True, True, *objects[-1], quote) if word == MARKER else slot
        previous = token
    return slot
