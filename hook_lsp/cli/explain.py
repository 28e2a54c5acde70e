"""`hook-lsp explain`"""

from argparse import Namespace
from textwrap import fill

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import closest, did_you_mean, quoted
from hook_lsp.checks.codes import CODES, TOPICS
from hook_lsp.checks.codes.model import examples
from hook_lsp.cli.terminal import say


def main(options: Namespace) -> int:
    if options.code is None:
        _index()
        return 0
    code = CODES.get(options.code)
    if code is None:
        advice = did_you_mean(closest(options.code, CODES, 0.6)) or " `hook-lsp explain` lists them."
        raise InputError(f"There is no code {quoted(options.code)}.{advice}")
    say((f"{code.name}: ", "bold"), code.summary)
    say()
    say(fill(code.detail, 80, break_on_hyphens=False))
    for label, path, note, text in examples(code):
        say()
        say((label, "bold red" if label == "Wrong" else "bold green"), f", in {path}{note}:")
        say(text, indent=2)
    return 0


def _index() -> None:
    width = max(map(len, CODES)) + 2
    for topic, codes in TOPICS.items():
        say((topic, "bold"))
        for code in codes:
            say((code.name.ljust(width), "cyan"), code.summary, indent=2)
