"""Finds what the marker stands for, by reading the script and looking for the marker in its facts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from hook_lsp.ide.scripts.repairs import MARKER, repairs, string_quote
from hook_lsp.scripts.facts import Behaviour, FieldPath, LanguageName
from hook_lsp.scripts.languages import read_program
from hook_lsp.scripts.surroundings import Surroundings

_MAX_NESTING = 3
_JSON_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"?|[{}:,]|\w+')


@dataclass(frozen=True)
class Slot:
    """The place of a key or a value, in the event or in the output."""

    is_output: bool
    is_key: bool
    path: FieldPath
    """Of the object that gets the key, or of the field that gets the value."""
    siblings: Mapping[str, str] = field(default_factory=dict)
    """The other keys of that object, each with its value if that is a string."""
    quote: str = ""
    """What a name must be put between, where the cursor is not in a string yet."""


def find_slot(language: LanguageName, text: str, surroundings: Surroundings, depth: int = 0) -> Slot | None:
    """`text` has the marker in place of the word at the cursor."""
    for repair in repairs(language, text):
        behaviour = read_program(language, repair.text, surroundings)
        if slot := next(_slots(behaviour), None):
            return replace(slot, quote=string_quote(text) if slot.quote or repair.adds_quotes else "")
        for launch in behaviour.launches:
            if launch.program and MARKER in launch.program[1] and depth < _MAX_NESTING:
                return find_slot(*launch.program, surroundings, depth + 1)
    return None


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
        elif word == MARKER:
            path, members = objects[-1]
            is_key = previous != ":"
            slot = (
                Slot(True, True, path, members, quote)
                if is_key
                else Slot(True, False, (*path, key), {}, quote)
            )
        elif previous == ":":
            objects[-1][1][key] = word
        elif token not in ":,":
            key = word
            objects[-1][1][key] = ""
        previous = token
    return slot
