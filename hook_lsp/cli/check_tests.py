"""`hook-lsp check` on a test file."""

from collections.abc import Iterator

from hook_lsp.base.files import read_text
from hook_lsp.base.storage import rewrite
from hook_lsp.checks.fixing import with_safe_fixes
from hook_lsp.checks.test_file.findings import check_tests
from hook_lsp.cli.check_files import Target
from hook_lsp.cli.check_results import CheckedTests
from hook_lsp.cli.terminal import shown
from hook_lsp.syntax.lines import Lines


def checked(target: Target) -> CheckedTests:
    path, options, text = target.path, target.options, read_text(target.path)
    return CheckedTests(path, Lines(text), options, check_tests(path, text, options))


def fix(target: Target) -> Iterator[str]:
    path, options, text = target.path, target.options, read_text(target.path)
    if (fixed := with_safe_fixes(text, lambda each: check_tests(path, each, options).findings)) != text:
        rewrite(path, text, fixed)
        yield f"Fixed {shown(path)}."
