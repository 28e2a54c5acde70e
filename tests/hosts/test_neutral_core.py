"""No vendor's event, tool, key or variable is spelt outside `hosts/`."""

import ast
import re

import pytest

from hook_lsp.hosts import HOSTS
from tests.support import ROOT

PACKAGE = ROOT / "hook_lsp"
EXAMPLES = {*PACKAGE.glob("checks/*/codes.py"), PACKAGE / "checks/codes/loading.py"}
"""These hold nothing but finding codes, whose examples are real hook files."""
FILES = sorted({path for path in PACKAGE.rglob("*.py") if PACKAGE / "hosts" not in path.parents} - EXAMPLES)
OURS = {"session_id", "updatedInput", "updatedToolOutput", "updatedPermissions", "sessionTitle", "stopReason"}
OURS |= {"sessionId", "toolCallId"}
"""Names in hook-lsp's own protocol, or in ACP, that a vendor happens to use too."""
OURS_TOO = {"toolName", "ruleContent", "session_title", "updated_input", "command_name"}
"""The keys of a rule in `updatedPermissions`, two fields of `Verdict`, and a node of the shell grammar."""


def vendor_words():
    for host in HOSTS.values():
        yield from (*host.events, *host.tools, host.mcp.prefix, *(each.name for each in host.variables))
        shapes = [tool.input for tool in host.tools.values()]
        shapes += [
            shape for event in host.events.values() for shape in (event.input_shape, event.output_shape)
        ]
        fields = [member.field for shape in shapes for member in shape.members]
        fields += [*host.settings, *(each for kind in host.handler_types.values() for each in kind.fields)]
        yield from (each.name for each in fields)


WORDS = set(filter(None, vendor_words())) - OURS - OURS_TOO
COINED = {word for word in WORDS if re.search(r"_|[a-z][A-Z]", word)}
"""Those that are no English word, and so count inside a sentence too."""
NAMES = {word for word in WORDS - COINED if word[0].isupper()}


def spelt(source):
    """Docstrings may name a vendor's word, and so may the description and examples of a finding code."""
    tree = ast.parse(source)
    prose = [node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)]
    prose = [node for node in prose if isinstance(node, ast.Constant)]
    prose += [n for n in ast.walk(tree) if isinstance(n, ast.Call) and getattr(n.func, "id", "") == "Code"]
    exempt = {inner for node in prose for inner in ast.walk(node)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in exempt:
            found = COINED.intersection(re.findall(r"\w+", node.value))
            found |= NAMES.intersection([node.value, *re.findall(r"(\w+)\(", node.value)])
            found |= {word for word in COINED if word.endswith("_") and node.value.startswith(word)}
            yield from (f"{node.lineno}: {word}" for word in sorted(found))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(PACKAGE).as_posix())
def test_no_vendor_word_outside_the_hosts(path):
    assert list(spelt(path.read_text(encoding="utf-8"))) == []


@pytest.mark.parametrize(
    "source",
    [
        'event.name == "BeforeTool"',
        'payload["tool_name"]',
        'name == "Bash"',
        'f"Write Edit({path})"',
        'name = "mcp__x"',
    ],
)
def test_a_vendor_word_is_noticed(source):
    assert list(spelt(source))
