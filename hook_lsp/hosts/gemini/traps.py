"""Commands that Gemini CLI changes before bash reads them, in ways that their author does not expect."""

from collections.abc import Iterator, Mapping

from hook_lsp.model.finding import Finding


def command_traps(line: str, own: Mapping[str, str]) -> Iterator[Finding]:
    yield from ()
