"""`hook-lsp check --fix`"""

from collections.abc import Callable, Iterator
from pathlib import Path

from hook_lsp.base.files import read_text
from hook_lsp.base.storage import rewrite
from hook_lsp.checks import check
from hook_lsp.checks.fixing import apply_file_change, fix_all
from hook_lsp.checks.options import Options
from hook_lsp.cli.terminal import shown
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load


def fix(file: HookFile, options: Options, is_installed: Callable[[Path], bool]) -> Iterator[str]:
    """Applies the safe fixes, and says what it has changed. What is installed stays as it is."""
    source, text = file.source, file.document.tree.text
    if (fixed := fix_all(source, text, options)) != text:
        rewrite(source.path, text, fixed)
        yield f"Fixed {shown(source.path)}."
    findings = check(load(source, read_text(source.path)), options).findings
    changes = {each.file for finding in findings for each in finding.fixes if each.safe and each.file}
    for change in sorted((x for x in changes if not is_installed(x.path)), key=lambda change: change.path):
        apply_file_change(change)
        name = shown(change.path)
        yield f"Made {name} executable." if change.content is None else f"Created {name}."
