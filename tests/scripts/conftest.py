from pathlib import Path
from textwrap import dedent

import pytest

from hook_lsp.scripts.languages import language_of, read_program
from hook_lsp.scripts.surroundings import Start, Surroundings

INTERPRETERS = {".py": "python3", ".ts": "bun"}


@pytest.fixture
def read(tmp_path):
    """Writes the files, and reads the first of them."""

    def read(files, interpreter=None, **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(dedent(text), encoding="utf-8")
        path = tmp_path / next(iter(files))
        interpreter = interpreter or INTERPRETERS.get(path.suffix, "node")
        surroundings = Surroundings(Start(path, interpreter, tmp_path), text_of, Path.exists)
        return read_program(language_of(interpreter, path), text_of(path), surroundings, **options)

    return read


def text_of(path):
    return path.read_text(encoding="utf-8") if path.is_file() else None
