"""Reads the examples on a Markdown page."""

import re
from dataclasses import dataclass

DATA = {"json", "jsonc", "toml", "text", "lua", "vim", "ts", "yaml"}
"""Blocks in these languages are settings or editor code, unless they name a file or have `run:` steps."""


@dataclass(frozen=True)
class Command:
    line: str
    shown: str | None = None
    """The output that the page shows, if it is a console block."""

    def matches(self, output):
        """A shown line with only `…` stands for any number of lines."""
        lines = (r"(?:.*\n)*?" if x == "…" else re.escape(x) + "\n" for x in self.shown.splitlines())
        return re.fullmatch("".join(lines), output)


@dataclass(frozen=True)
class File:
    path: str
    text: str
    is_diff: bool = False

    def write(self, folder):
        path, text = folder / self.path, self.text
        if self.is_diff:
            old, new = ("".join(x[1:] for x in text.splitlines(True) if x[0] != sign) for sign in "+-")
            assert path.read_text().count(old) == 1, old
            text = path.read_text().replace(old, new)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


@dataclass(frozen=True)
class Program:
    """Code that the page gives no way to run."""

    language: str
    text: str

    @property
    def line(self):
        return f"```{self.language}\n{self.text}"


def steps(page):
    """Yields what the page has its reader do, in order."""
    blocks = re.findall(r"^( *)(`{3,})(\w*)(?: file=(\S+))?.*\n((?:.*\n)*?)\1\2$", page.read_text(), re.M)
    for indent, _, language, path, indented in blocks:
        text = re.sub(f"(?m)^{indent}", "", indented)
        if path:
            yield File(path, text, language == "diff")
        elif language == "console":
            assert text.startswith("$ "), f"{page}: a console block starts with a command"
            yield from (Command(*each.split("\n", 1)) for each in re.split(r"(?m)^\$ ", text)[1:])
        elif language == "sh":  # a here-document belongs to its command
            yield from (Command(each[0]) for each in re.finditer(r".*<<'(\w+)'\n(?s:.*?)\n\1|.+", text))
        elif language == "yaml":
            yield from map(Command, re.findall(r"(?m)^ *- run: (.*)", text))
        elif language not in DATA:
            yield Program(language, text)
