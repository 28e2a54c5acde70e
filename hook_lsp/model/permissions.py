"""Permission modes, and how a host applies permission rules."""

from typing import Literal, NamedTuple

from hook_lsp.base.frozen import frozen
from hook_lsp.base.shapes import Field, one_of

MODES = one_of(
    default="Asks before anything that is not a read.",
    acceptEdits="Edits inside the workspace go ahead without a question.",
    plan="The agent reads and plans, and changes nothing.",
    auto="The agent's classifier answers in the user's place.",
    dontAsk="Whatever would need a question is declined.",
    bypassPermissions="Calls go ahead without a question.",
)
"""As the `hooks/*` methods name them, for every host."""

Answer = Literal["deny", "ask", "allow"]
ANSWERS: tuple[Answer, ...] = ("deny", "ask", "allow")
"""The lists of rules, in the order in which a host consults them."""

Result = Literal["block", "ask", "allow"]


class Ruling(NamedTuple):
    """What a host does with a tool call."""

    outcome: Result
    reason: str | None = None
    is_final: bool = False
    """No hook changes it, by asking or by rewriting the call."""


@frozen
class Permissions:
    """For a host whose settings hold rules of the form `Tool(content)`."""

    shell: str
    """The tool name of a rule about commands."""
    read: str
    """The tool name of a rule that holds for every way to read a file."""
    edit: str
    bypass_skips_protection: bool
    """Protected files are written without a question in `bypassPermissions`."""
    plan_guards_edits: bool
    """In plan mode an edit or an MCP call is asked about, whatever a hook or an allow rule says."""
    allows_by_family_only: bool
    """An allow rule with a path counts only if it is for `read` or `edit`."""
    project_modes: tuple[str, ...]
    """The modes that a project's file can start a conversation in."""
    setting: Field
    """The top-level key that holds the rules, and the keys inside it."""
    is_recorded: bool
    """What it makes of a faulty rule was seen in the real program, and is not merely assumed."""
    other_names: tuple[str, ...] = ()
    """Names that a rule may bear, though no tool in the host's table does."""
