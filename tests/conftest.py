import os
import shutil
import tempfile

import pytest

from tests.client import start_editor
from tests.support import Box


@pytest.fixture(autouse=True)
def box(tmp_path, monkeypatch):
    """Every test has its own home and managed folder, and no more of this machine's environment."""
    box = Box(tmp_path.resolve())
    sockets = tempfile.mkdtemp(dir="/tmp")  # a socket's path must be short
    box.env["XDG_RUNTIME_DIR"] = sockets
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.chdir(box.project)
    yield box
    shutil.rmtree(sockets, ignore_errors=True)


@pytest.fixture
async def editor(box):
    async with start_editor(box) as editor:
        yield editor
