"""What each finding code means, with examples that the tests run."""

from collections.abc import Mapping

from hook_lsp.checks.behaviour import codes as behaviour
from hook_lsp.checks.codes import across, commands, fields, loading, scripts, selection
from hook_lsp.checks.codes.model import Code

TOPICS: Mapping[str, tuple[Code, ...]] = {
    "Loading the file": loading.CODES,
    "Keys and fields": fields.CODES,
    "Matchers and conditions": selection.CODES,
    "Commands": commands.CODES,
    "Scripts": scripts.CODES,
    "What a hook says": behaviour.CODES,
    "Across files": across.CODES,
}
CODES: Mapping[str, Code] = {code.name: code for codes in TOPICS.values() for code in codes}
