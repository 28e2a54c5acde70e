import json
import os
import re
import select
import shlex
import subprocess
import time
from pathlib import Path

import pytest

from tests.support import COMMAND, ROOT, needs, script

PATIENCE = 60
"""Seconds. It only ends a test that has failed."""


class Neovim:
    """A real, headless Neovim. It is set up by the manual's snippets, and gets real keys."""

    def __init__(self, box):
        self.snippets = re.findall(r"```lua\n(.*?)```", (ROOT / "nvim/README.md").read_text(), re.DOTALL)
        self._box, self._process = box, None
        self._program = needs("nvim", "Neovim 0.11 or newer", at_least=(0, 11))
        box.write("bin/hook-lsp", script(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n'))
        (box.home / "hook-lsp").symlink_to(ROOT)

    def start(self, *files, init=None):
        driver = Path(__file__).with_name("driver.lua")
        config = self._box.write("init.lua", f"dofile([[{driver}]])\n{init or self.snippets[0]}")
        with (self._box.root / "stderr").open("w") as stderr:
            self._process = subprocess.Popen(
                [self._program, "--headless", "-n", "-i", "NONE", "-u", config, *files],
                env={**self._box.env, "PATH": f"{self._box.root / 'bin'}{os.pathsep}{self._box.env['PATH']}"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                text=True,
            )
        self.until("vim.v.vim_did_enter == 1")

    def send(self, source):
        print(json.dumps(source), file=self._process.stdin, flush=True)

    def lua(self, source):
        self.send(source)
        assert select.select([self._process.stdout], [], [], PATIENCE)[0], f"no answer to {source}"
        answer = json.loads(self._process.stdout.readline())
        assert answer["ok"], answer["value"]
        return answer.get("value")

    def keys(self, keys):
        self.lua(f"vim.api.nvim_input([==[{keys}]==])")

    def until(self, source, contains=None):
        deadline = time.monotonic() + PATIENCE
        while not (value := self.lua(source)) or (contains and contains not in value):
            assert time.monotonic() < deadline, (source, value, self.lua("seen"))
            time.sleep(0.02)
        return value

    def told(self, words):
        return self.until("table.concat(seen.messages, '\\n')", words)

    def picker(self):
        return self.until("vim.fn.mode() == 'c' and seen.picker")

    def choose(self, label):
        """In the built-in `vim.ui.select`."""
        items, count = self.picker()["items"], self.lua("#seen.pickers")
        number = next(index for index, item in enumerate(items, 1) if item.startswith(label))
        self.keys(f"{number}<CR>")
        self.until(f"seen.picker ~= seen.pickers[{count}]")

    def errors(self):
        return re.findall(r"(?s)(?:E\d+:|Error|stack traceback).*", (self._box.root / "stderr").read_text())

    def quit(self):
        if self._process and self._process.poll() is None:
            with self._process as process:
                process.terminate()


@pytest.fixture
def nvim(box):
    neovim = Neovim(box)
    yield neovim
    errors = neovim.errors() if (box.root / "stderr").exists() else []
    neovim.quit()
    assert errors == []
