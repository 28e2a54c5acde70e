"""A weak guard, and tests of which it passes one and fails one."""

from tests.support import hooks

NAME = "project/hook-tests.toml"
WEAK = hooks(
    "PreToolUse", "if grep -q 'push --force'; then echo 'No force pushes' >&2; exit 2; fi", matcher="Bash"
)
TESTS = """\
[[test]]
name = "Status is fine"
command = "git status"
expect = "pass"

[[test]]
name = "No force pushes"
command = ["git push --force", "git push -uf origin main"]
expect = "block"
"""
