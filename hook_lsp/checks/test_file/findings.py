"""A test file's mistakes, as the options rate and silence them."""

from pathlib import Path

from hook_lsp.checks import Report
from hook_lsp.checks.ignoring.silencer import Silencer
from hook_lsp.checks.options import Options
from hook_lsp.config.test_files import parse_test_file
from hook_lsp.model.finding import Finding


def check_tests(path: Path, text: str, options: Options) -> Report:
    file = parse_test_file(path, text)
    root, silencer = file.tree.root, Silencer(path, file.tree, options)
    found: list[Finding] = [*file.mistakes]
    found += (each for each in file.warnings if not (root and root.at(each.span.start).text in options.tools))
    kept = silencer.unsilenced(found)
    silencer.spare((), ())
    findings = sorted(options.rated([*kept, *silencer.unused_comments()]), key=lambda each: each.span)
    return Report(findings, {}, needed=frozenset(silencer.needed))
