"""Every fix that the examples and the conformance cases bring up, applied on its own."""

import shutil
from collections import Counter

import pytest

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.checks import check
from hook_lsp.checks.codes import CODES
from hook_lsp.checks.codes.model import text_of
from hook_lsp.checks.fixing import apply_file_change, fix_all
from hook_lsp.checks.options import Options
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.hosts import HOSTS
from hook_lsp.model.finding import FileChange
from hook_lsp.syntax.json.edits import apply
from tests.conformance.test_cases import cases
from tests.support import CLAUDE, script


def examples():
    for code in CODES.values():
        texts = {f"project/{name}": text_of(content) for name, content in code.wrong.items()}
        files = {name: script(text) if text.startswith("#!") else text for name, text in texts.items()}
        modes = {f"project/{name}": mode for name, mode in code.modes.items()}
        yield pytest.param({"files": files, "modes": modes, "check": next(iter(files))}, id=code.name)


def recorded():
    """A case that checks a whole folder stands here once for each hook file in it."""
    for each in cases("check"):
        [case] = each.values
        inside = [name for name in case["files"] if name.startswith(f"{case['check']}/")]
        if not inside:
            yield each
        for name in inside if case["expect"].get("flagged", True) else ():
            if name.endswith((".json", ".md")):
                yield pytest.param({**case, "check": name}, id=f"{each.id}: {name.rpartition('/')[2]}")


EVERY_CASE = pytest.mark.parametrize("case", [*examples(), *recorded()])
# Some cases hold two mistakes, and the second shows only once the first is fixed.
UNCOVERS = {
    "syntax-error": {"backslash-path"},
    "invalid-structure": {"ignored-matcher"},
    "invalid-value": {"exec-form", "ignored-matcher"},
    "exec-form": {"relative-path"},
}


def set_up(box, case):
    shutil.rmtree(box.project)
    box.project.mkdir()
    for name, content in case["files"].items():
        box.write(name, content)
    for name, mode in case.get("modes", {}).items():
        (box.root / name).chmod(mode)
    path = box.root / case["check"]
    text = read_text(path)
    return identify(path, text) or identify(path, text, HOSTS["claude"]), text


def findings(source, text):
    return check(load(source, text)).findings


@EVERY_CASE
def test_a_fix_removes_its_finding_and_brings_no_other(box, case):
    source, text = set_up(box, case)
    before = findings(source, text)
    counts = Counter(each.code for each in before)
    for finding in before:
        for fix in finding.fixes:
            set_up(box, case)
            if fix.file:
                apply_file_change(fix.file)
            fixed = apply(text, fix.edits)
            after = findings(source, fixed)
            extra = Counter(each.code for each in after) - (counts - Counter([finding.code]))
            assert set(extra) <= UNCOVERS.get(finding.code, set()), (
                f"{fix.title}: {[each.message for each in after]}\n{fixed}"
            )


@EVERY_CASE
def test_fixing_all_leaves_no_safe_edit(box, case):
    source, text = set_up(box, case)
    fixed = fix_all(source, text, Options())
    assert [fix for each in findings(source, fixed) for fix in each.fixes if fix.safe and not fix.file] == []
    if not any(fix.safe for each in findings(source, text) for fix in each.fixes):
        assert fixed == text


def fixed(box, text, options=None):
    return fix_all(identify(box.root / CLAUDE, text), text, options or Options())


def test_one_fix_uncovers_the_next(box):
    text = '{"hooks": {"stop": [{"command": "true", "timeout": "5"},]}}'
    assert fixed(box, text) == (
        '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true", "timeout": 5}]}]}}'
    )


def test_many_fixes_that_touch_are_all_applied(box):
    assert fixed(box, "// a note\n" * 500 + "{}\n").strip() == "{}"


def test_two_spellings_of_an_event_do_not_become_one_key(box):
    group = '[{"hooks": [{"type": "command", "command": "echo %s"}]}]'
    text = f'{{"hooks": {{"stop": {group % "a"}, "STOP": {group % "b"}}}}}'
    assert fixed(box, text) == text.replace("stop", "Stop")


def test_a_code_that_is_off_is_not_fixed(box):
    assert fixed(box, '{"a": 1,}', Options({"trailing-comma": "off"})) == '{"a": 1,}'


def test_a_new_script_never_replaces_a_file_or_follows_a_link(box):
    path, link = box.project / "new/guard.sh", box.project / "link.sh"
    apply_file_change(FileChange(path, "#!/bin/sh\n"))
    assert path.stat().st_mode & 0o100
    link.symlink_to(box.home / "elsewhere")
    for taken in (path, link):
        with pytest.raises(InputError, match="File exists"):
            apply_file_change(FileChange(taken, "other"))
    assert path.read_text() == "#!/bin/sh\n"
    assert not (box.home / "elsewhere").exists()


@pytest.mark.parametrize(("old", "new"), [(0o644, 0o755), (0o600, 0o700), (0o640, 0o750)])
def test_only_those_who_may_read_a_script_may_now_run_it(box, old, new):
    path = box.write("project/guard.sh", "#!/bin/sh\n")
    path.chmod(old)
    apply_file_change(FileChange(path))
    assert path.stat().st_mode & 0o777 == new
