"""Adding an ignore comment above a line, where that leaves the file's meaning as it is."""

import re

import tree_sitter_bash
import tree_sitter_javascript
import tree_sitter_python
import tree_sitter_typescript
from tree_sitter import Language, Parser

from hook_lsp.checks.ignoring.comments import comment_for
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.model.finding import Finding
from hook_lsp.scripts.facts import LanguageName
from hook_lsp.syntax.json.edits import apply
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Edit, Span


def comment_in_hook_file(file: HookFile, finding: Finding) -> Edit | None:
    tree = file.document.tree
    if tree.format == "json" or tree.root is None or not (edit := _above(tree.text, finding, "#")):
        return None
    after = load(file.source, apply(tree.text, [edit])).document.tree
    is_same = after.root and after.root.data() == tree.root.data()  # inside a string, it would be text
    return edit if is_same and not after.parse_errors else None


def comment_in_script(text: str, language: LanguageName, finding: Finding) -> Edit | None:
    edit = _above(text, finding, "#" if language in ("shell", "python") else "//")
    if edit is None or text.endswith(("\\\n", "\\\r\n"), 0, edit.span.start):
        return None
    new = apply(text, [edit])
    at = len(new[: edit.span.start + len(edit.text.rstrip()) - 1].encode(errors="replace"))
    root = Parser(_grammar(language)).parse(new.encode(errors="replace")).root_node
    node = root.descendant_for_byte_range(at, at + 1)
    return edit if node and node.type == "comment" else None


def _above(text: str, finding: Finding, opener: str) -> Edit | None:
    start = line_start(text, finding.span.start)
    if start == 0 and text.startswith(("#!", "---")):
        return None
    indent = re.split(r"[^ \t]", text[start:], maxsplit=1)[0]
    newline = "\r\n" if "\r\n" in text else "\n"
    return Edit(Span(start, start), f"{indent}{opener} {comment_for(finding.code)}{newline}")


def _grammar(language: LanguageName) -> Language:
    grammars = {
        "shell": tree_sitter_bash.language,
        "python": tree_sitter_python.language,
        "javascript": tree_sitter_javascript.language,
        "typescript": tree_sitter_typescript.language_typescript,
    }
    return Language(grammars[language]())
