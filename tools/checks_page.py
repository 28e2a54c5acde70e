"""docs/checks.md, which `make docs` writes from the catalogue."""

import sys
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.checks.codes import TOPICS
from hook_lsp.checks.codes.model import Code, examples

_OPENING = """\
# Checks

Every code that `hook-lsp check` and the language server report. `hook-lsp explain CODE` prints the same
text, and [`.hook-lsp.toml`](cli.md#hook-lsptoml) changes a code's severity or turns it off.

The tests run each example: the wrong one gives that code and no other, and the right one gives none.
`make docs` writes this page from each topic's `codes.py` in `hook_lsp/checks/`."""
_LANGUAGES = {".json": "json", ".md": "markdown", ".py": "python", ".sh": "sh"}


def generate() -> str:
    blocks = [_OPENING]
    for topic, codes in TOPICS.items():
        rows = [f"| [`{code.name}`](#{code.name}) | {code.summary} |" for code in codes]
        blocks.append("\n".join([f"| {topic} | |", "|---|---|", *rows]))
    for topic, codes in TOPICS.items():
        blocks += [f"## {topic}", *(block for code in codes for block in _entry(code))]
    return "\n\n".join(blocks) + "\n"


def _entry(code: Code) -> Iterator[str]:
    yield f"### {code.name}"
    yield f"{code.summary} {code.detail}"
    for label, path, note, text in examples(code):
        yield f"{label}, in `{path}`{note}:"
        yield f"```{_LANGUAGES.get(Path(path).suffix, '')}\n{text}\n```"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(generate(), encoding="utf-8")
