"""`hook-lsp test`: what it needs trust for."""

import pytest

from tests.cli.running_tests import BLOCKED, GUARD, PASSES, write_tests
from tests.support import (
    CLAUDE,
    CLAUDE_USER,
    hooks,
    script,
)


class TestTrust:
    @pytest.fixture(autouse=True)
    def project(self, box):
        box.write(CLAUDE, hooks("PreToolUse", "bash guard.sh"))
        box.write("project/guard.sh", "echo guard >> $CLAUDE_PROJECT_DIR/ran; exit 2")
        box.write("project/src/guard.sh", script("echo other >> $CLAUDE_PROJECT_DIR/ran; exit 2"))

    def test_an_untrusted_project_is_an_error(self, box):
        write_tests(box, PASSES)
        done = box.cli("test")
        assert (done.code, box.ran()) == (2, [])
        assert "is not trusted" in done.err

    def test_a_project_below_is_trusted_in_its_own_folder(self, box):
        box.write("project/app/.claude/settings.json", hooks("PreToolUse", GUARD))
        write_tests(box, BLOCKED, name="project/app/hook-tests.toml")
        box.cli("trust", "--yes")
        assert box.cli("test").err.endswith("See `hook-lsp trust`. Run it in that folder.\n")
        box.cli("trust", "--yes", "app")
        assert box.cli("test").code == 0

    def test_new_calls_need_no_new_trust(self, box):
        box.cli("trust", "--yes")
        (box.project / "docs").mkdir()
        write_tests(box, BLOCKED)
        assert (box.cli("test", "--vary").code, set(box.ran())) == (1, {"guard"})

    def test_variations_keep_out_of_a_folder_with_another_script(self, box):
        box.cli("trust", "--yes")
        write_tests(box, BLOCKED)
        box.cli("test", "--vary")
        assert set(box.ran()) == {"guard"}

    @pytest.mark.parametrize(
        "test",
        [
            f'{BLOCKED}\nenv = {{ BASH_ENV = "src/guard.sh" }}',
            f'{BLOCKED}\ncwd = "src"',
            f'{BLOCKED}\ncwd = ".."',
            'event = "PreToolUse"\ninput = { cwd = "src" }\nexpect = "block"',
        ],
    )
    def test_a_test_cannot_change_what_a_trusted_hook_runs(self, box, test):
        box.cli("trust", "--yes")
        write_tests(box, test)
        done = box.cli("test")
        assert (done.code, box.ran()) == (2, [])
        assert "hook-tests.toml:1: " in done.err
        assert "not trusted" in done.err

    def test_nor_what_a_personal_hook_runs(self, box):
        box.write(CLAUDE, {})
        box.write(CLAUDE_USER, hooks("PreToolUse", "bash -c true"))
        write_tests(box, f'{PASSES}\nenv = {{ BASH_ENV = "src/guard.sh" }}')
        assert (box.cli("test", "--personal").code, box.ran()) == (2, [])

    def test_trust_shows_and_covers_the_variables_as_they_are(self, box):
        write_tests(box, f'{BLOCKED}\nenv = {{ STAGE = "live" }}')
        assert '+ env {"STAGE": "live"}' in box.cli("trust", "--yes").out
        assert box.cli("test").code == 0
        assert "nothing new" in box.cli("trust").out
        write_tests(box, f'{BLOCKED}\nenv = {{ STAGE = "other" }}')
        assert box.cli("test").code == 2
