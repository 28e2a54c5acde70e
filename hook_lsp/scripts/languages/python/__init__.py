"""The reader of Python."""

from functools import partial

from hook_lsp.scripts.evaluator import evaluate
from hook_lsp.scripts.facts import Behaviour
from hook_lsp.scripts.languages.python.library import PYTHON
from hook_lsp.scripts.languages.python.modules import run_main
from hook_lsp.scripts.surroundings import Surroundings


def read_python(text: str, surroundings: Surroundings, *, tolerant: bool = False) -> Behaviour:
    return evaluate(PYTHON, surroundings, partial(run_main, text=text), tolerant=tolerant)
