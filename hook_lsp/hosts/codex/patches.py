"""The format of `apply_patch`, read with the same leniencies as Codex has."""

import posixpath
import re
from dataclasses import dataclass, field, replace

from hook_lsp.model.tool import FileEdit

_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
"""What Rust trims. Python would also trim four control characters."""
_HEADER = re.compile(r"\*\*\* (Add File|Delete File|Update File|Move to): (.+)", re.DOTALL)
_BEGIN = "*** Begin Patch"
_PROGRAM = re.compile(r"\bapply_?patch\b")
_FOLDER = r"""\bcd[ \t]+(?:'([^']*)'|"([^"]*)"|([^\s;&|]+))\s*"""
_CD = re.compile(rf"{_FOLDER}(?:&&|;|\n)")
_HERE_DOCUMENT = re.compile(
    rf"""(?:{_FOLDER}&&\s*)?apply_?patch[ \t]*<<-?[ \t]*['"]?(?P<end>\w+)['"]?[ \t]*\n"""
    r"(?P<patch>(?:(?!\n(?P=end)\n).)*)\n(?P=end)",
    re.DOTALL,
)


@dataclass
class _Section:
    verb: str
    path: str
    target: str | None = None
    lines: list[str] = field(default_factory=list)

    def text(self, marks: str) -> str:
        return "".join(f"{line[1:]}\n" for line in self.lines if line[:1] in marks)

    def edits(self) -> list[FileEdit]:
        if self.verb == "Delete File":
            return [FileEdit("delete", self.path)]
        if self.verb == "Add File":
            return [FileEdit("write", self.path, "", self.text("+"))]
        if self.target is not None:
            return [FileEdit("delete", self.path), FileEdit("write", self.target, "", self.text("+ "))]
        return [FileEdit("change", self.path, self.text("- ")[:-1], self.text("+ ")[:-1])]


def read(patch: str) -> list[FileEdit]:
    sections: list[_Section] = []
    for line in re.split(r"\r?\n", patch.strip(_SPACE)):
        last = sections[-1] if sections else None
        # In an update, a line that starts with a space is context. Elsewhere a header may be indented.
        is_context = last is not None and last.verb == "Update File" and line.startswith(" ")
        if header := None if is_context else _HEADER.fullmatch(line.strip(_SPACE)):
            path = re.sub(r"[\t\r]", "", header[2])  # Codex resolves a path as a URL, which drops these
            if header[1] != "Move to":
                sections.append(_Section(header[1], path))
            elif last and last.verb == "Update File" and last.target is None:
                last.target = path
            else:
                sections.append(_Section("Add File", path))
        elif last:
            last.lines.append(line)
    return [edit for section in sections for edit in section.edits()]


def write(edit: FileEdit) -> str:
    if edit.action == "delete":
        body = [f"*** Delete File: {edit.path}"]
    elif edit.action == "write":
        body = [f"*** Add File: {edit.path}", *_marked("+", edit.new_text)]
    else:
        changes = [*_marked("-", edit.old_text), *_marked("+", edit.new_text)]
        body = [f"*** Update File: {edit.path}", "@@", *(changes or ["+"])]
    return "\n".join([_BEGIN, *body, "*** End Patch\n"])


def in_command(line: str) -> list[FileEdit]:
    """Codex takes over a lone here-document. In any other command, `apply_patch` is a program on the PATH."""
    if _BEGIN not in line or not _PROGRAM.search(line):
        return []
    folders, edits = [""], []
    before, *parts = line.split(_BEGIN)
    for part in parts:
        for found in _CD.finditer(_without_subshells(before)):
            name = found[1] or found[2] or found[3] or ""
            if name == "-":
                folders.append(folders[-2:][0])
            elif "$" not in name:  # or the text does not tell, and the usual case is the project's root
                folders.append(posixpath.join(folders[-1], name))
        text = part if read(part) else _as_lines(part)
        edits += [replace(each, path=posixpath.join(folders[-1], each.path)) for each in read(text)]
        before = text.partition("\n*** End Patch")[2]
    return edits


def _without_subshells(text: str) -> str:
    """A `cd` does not outlast the parentheses around it."""
    parts = [[""]]
    for piece in re.split(r"([()])", text):
        if piece == "(":
            parts.append([])
        elif piece == ")" and parts[1:]:
            parts.pop()
        else:
            parts[-1].append(piece)
    return "".join(piece for part in parts for piece in part)


def _as_lines(text: str) -> str:
    """The rest of a patch that `printf` or `echo` puts together from quoted words and escapes."""
    return re.sub(r"""\\n|['"](?:\s+|\s*(?:;|&&)?\s*echo\s+)['"]""", "\n", text.replace("\\\n", " "))


def taken_over(line: str) -> tuple[str, str] | None:
    """The folder and the patch, if Codex applies the command's patch itself and runs no shell."""
    found = _HERE_DOCUMENT.fullmatch(line.strip())
    if not (found and found["patch"].lstrip(_SPACE).startswith(_BEGIN)):
        return None
    return found[1] or found[2] or found[3] or "", found["patch"]


def _marked(mark: str, text: str) -> list[str]:
    return [mark + line for line in text.removesuffix("\n").split("\n")] if text else []
