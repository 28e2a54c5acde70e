"""docs/checks.md, which `make docs` writes from the catalogue."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from hook_lsp.checks.codes import TOPICS
from hook_lsp.checks.codes.model import Code, Files, text_of

_OPENING = """\
# Checks

Every code that `hook-lsp check` and the language server report. `hook-lsp explain CODE` prints the same
text, and [`.hook-lsp.toml`](cli.md#hook-lsptoml) changes a code's severity or turns it off.

The tests run each example: the wrong one gives that code and no other, and the right one gives none.
`make docs` writes this page from `hook_lsp/checks/codes/`."""
_LANGUAGES = {".json": "json", ".md": "markdown", ".py": "python", ".sh": "sh"}


def generate() -> str:
    blocks = [_OPENING]
    for topic, codes in TOPICS.items():
        rows = [f"| [`{code.name}`](#{code.name}) | {code.summary} |" for code in codes]
        blocks.append("\n".join([f"| {topic} | |", "|---|---|", *rows]))
    for topic, codes in TOPICS.items():
        blocks += [f"## {topic}", *(block for code in codes for block in _entry(code))]
    return "\n\n".join(blocks) + "\n"


def examples(code: Code) -> Iterator[tuple[str, str, str, str]]:
    """For each file: "Wrong" or "Right", its path, what its text does not show, and the text."""

    def side(label: str, files: Files, modes: Mapping[str, int]) -> Iterator[tuple[str, str, str, str]]:
        for path, content in files.items():
            text = text_of(content)
            note = f" with mode {modes[path]:o}" if path in modes else " with CRLF" if "\r" in text else ""
            yield label, path, note, text.replace("\r", "").rstrip("\n")

    yield from side("Wrong", code.wrong, code.modes)
    yield from side("Right", code.right, dict.fromkeys(code.modes, 0o755))


def _entry(code: Code) -> Iterator[str]:
    yield f"### {code.name}"
    yield f"{code.summary} {code.detail}"
    for label, path, note, text in examples(code):
        yield f"{label}, in `{path}`{note}:"
        yield f"```{_LANGUAGES.get(Path(path).suffix, '')}\n{text}\n```"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(generate(), encoding="utf-8")
