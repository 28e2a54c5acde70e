"""Adding tests to a test file. What is there stays as it is written."""

import os
from collections.abc import Sequence
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import MAX_BYTES, read_text
from hook_lsp.base.storage import rewrite
from hook_lsp.base.wire import Json
from hook_lsp.config.test_files import parse_test_file
from hook_lsp.config.test_format.keys import VERSION
from hook_lsp.hosts import HOSTS
from hook_lsp.syntax.json.edits import apply
from hook_lsp.syntax.toml.edits import append_tables
from hook_lsp.syntax.tree import Edit


def addition(path: Path, text: str, tables: Sequence[Json]) -> tuple[Edit, int]:
    """The edit that adds the tests to the file's `text`, and the line of the first, from 1.

    Raises `InputError` if the file could not run them. A mistake in another test is no obstacle.
    """
    edit = append_tables(text, "test", tables, f"version = {VERSION}\n")
    new = apply(text, [edit] if edit else [])
    if len(new.encode(errors="replace")) > MAX_BYTES:
        raise InputError(f"Cannot add a test to {path}: it would be larger than {MAX_BYTES >> 20} MiB.")
    after = parse_test_file(path, new, [*HOSTS.values()])  # the host's first file may come with the test
    if edit:
        inside = range(edit.span.start, edit.span.start + len(edit.text))
        if own := [each for each in after.mistakes if each.span.start in inside]:
            raise InputError(f"Cannot add this test to {path}. {own[0].message}")
        if lines := [each.line for each in after.tests if each.span.start in inside]:
            return edit, lines[0]
    first = min(after.mistakes, key=lambda each: each.code != "syntax-error")
    raise InputError(f"Cannot add a test to {path} until line {first.line} is fixed. {first.message}")


def save(path: Path, tables: Sequence[Json]) -> int:
    """Creates the file if need be, and gives the line of the first new test."""
    text = read_text(path) if os.path.lexists(path) else ""
    edit, line = addition(path, text, tables)
    rewrite(path, text, apply(text, [edit]))
    return line
