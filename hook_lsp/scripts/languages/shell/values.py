"""What a shell word holds, or what flows through a pipe."""

from collections.abc import Sequence
from dataclasses import field

from hook_lsp.base.frozen import frozen
from hook_lsp.scripts.facts import FieldPath, Input, Place
from hook_lsp.scripts.templates import HOLE, bounded

Text = str | Input


@frozen
class Extracted(Input):
    """A field of the event, as jq has printed it."""

    is_quoted: bool = False
    """It is still JSON text, as jq ran without `-r`."""
    default: str = ""
    """What stands for a missing field."""
    origin: Place | None = field(default=None, compare=False)


class Pasted(str):
    """A text in which some holes are the raw text of the event's fields."""

    paths: tuple[FieldPath, ...]


def spelled(text: Text) -> str:
    return text if isinstance(text, str) else HOLE


def pasted_in(*texts: Text) -> tuple[FieldPath, ...]:
    paths: list[FieldPath] = []
    for text in texts:
        if isinstance(text, Pasted):
            paths += text.paths
        elif isinstance(text, Extracted) and not text.is_quoted:
            paths.append(text.path)
    return tuple(dict.fromkeys(paths))


def made_of(text: str, parts: Sequence[Text]) -> str:
    """`text`, which remembers the fields that were pasted into its `parts`."""
    if not (paths := pasted_in(*parts)):
        return bounded(text)
    result = Pasted(bounded(text))
    result.paths = paths
    return result


def joined(parts: Sequence[Text], separator: str = "") -> Text:
    return parts[0] if len(parts) == 1 else made_of(separator.join(map(spelled, parts)), parts)


def either(old: Text | None, new: Text) -> Text:
    """The value of a variable after a branch that may have changed it."""
    if old == new or (isinstance(new, Input) and not old):
        return new
    return HOLE
