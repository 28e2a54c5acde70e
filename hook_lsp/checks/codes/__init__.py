"""The catalogue of finding codes. Each is declared in its topic's `codes.py`, which no check imports."""

from collections.abc import Mapping

from hook_lsp.checks.across import codes as across
from hook_lsp.checks.behaviour import codes as behaviour
from hook_lsp.checks.codes import loading
from hook_lsp.checks.codes.model import Code
from hook_lsp.checks.commands import codes as commands
from hook_lsp.checks.fields import codes as fields
from hook_lsp.checks.permissions import codes as permissions
from hook_lsp.checks.plugins import codes as plugins
from hook_lsp.checks.scripts import codes as scripts
from hook_lsp.checks.selection import codes as selection
from hook_lsp.checks.test_file import codes as test_file

TOPICS: Mapping[str, tuple[Code, ...]] = {
    "Loading the file": loading.CODES,
    "Keys and fields": fields.CODES,
    "Matchers and conditions": selection.CODES,
    "Commands": commands.CODES,
    "Scripts": scripts.CODES,
    "Hook behaviour": behaviour.CODES,
    "Permission rules": permissions.CODES,
    "Plugins": plugins.CODES,
    "Across files": across.CODES,
    "Test files": test_file.CODES,
}
CODES: Mapping[str, Code] = {code.name: code for codes in TOPICS.values() for code in codes}
