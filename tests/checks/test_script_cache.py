"""A script is read once for each version, and no old version is kept."""

import gc
import json
import weakref
from importlib import import_module

import pytest

from hook_lsp.base.cache import Memo
from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.shell import parsing
from tests.support import CLAUDE, command, hooks, script

GUARDS = {
    "guard.sh": "#!/bin/sh\nif grep -q touch; then echo Blocked >&2; exit 1; fi\n# version {}\n",
    "guard.py": '#!/usr/bin/env python3\nimport sys\nif "touch" in sys.stdin.read():\n'
    '    sys.exit("Blocked")\n# version {}\n',
}


@pytest.fixture
def made(monkeypatch):
    """The text of each script that is read or parsed, and a weak reference to what was made of it."""
    made = []

    def watch(module, name, index):
        real = getattr(module, name)

        def watched(*arguments, **options):
            result = real(*arguments, **options)
            if arguments[index].startswith("#!"):
                made.append((arguments[index], weakref.ref(result)))
            return result

        monkeypatch.setattr(module, name, watched)

    watch(import_module("hook_lsp.checks.behaviour.programs"), "read_program", 1)
    watch(parsing, "Script", 0)
    return made


def checked(box, name, memo, timeout=10):
    handler = command(f'"$CLAUDE_PROJECT_DIR"/{name}', timeout=timeout)
    text = json.dumps(hooks("PreToolUse", handler, f"echo {timeout} >> log", matcher="Bash"))
    report = check(load(identify(box.root / CLAUDE, text), text), memo=memo)
    assert "exit-one" in [each.code for each in report.findings]


@pytest.mark.parametrize("name", GUARDS)
def test_an_edit_of_the_settings_reads_no_script_again(box, made, name):
    memo = Memo()
    box.write(f"project/{name}", script(GUARDS[name].format(box.root)))
    checked(box, name, memo)
    assert made
    made.clear()
    for timeout in (11, 12, 13):
        checked(box, name, memo, timeout)
    checked(box, name, Memo())  # as for another hook file that runs it
    assert made == []


@pytest.mark.parametrize("name", GUARDS)
def test_only_a_script_s_newest_version_is_kept(box, made, name):
    memo, versions = Memo(), [GUARDS[name].format("1" * number) for number in range(5)]
    for text in versions:
        box.write(f"project/{name}", script(text))
        checked(box, name, memo)
    gc.collect()
    assert {text for text, _ in made} == set(versions)
    assert {text for text, result in made if result()} == {versions[-1]}
