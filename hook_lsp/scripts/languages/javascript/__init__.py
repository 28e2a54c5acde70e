"""The reader of JavaScript and TypeScript."""

from functools import partial

from hook_lsp.scripts.evaluator import evaluate
from hook_lsp.scripts.facts import Behaviour
from hook_lsp.scripts.languages.javascript.library import JAVASCRIPT
from hook_lsp.scripts.languages.javascript.modules import run_main
from hook_lsp.scripts.surroundings import Surroundings


def read_javascript(
    text: str, surroundings: Surroundings, *, typed: bool, tolerant: bool = False
) -> Behaviour:
    return evaluate(JAVASCRIPT, surroundings, partial(run_main, text=text, typed=typed), tolerant=tolerant)
