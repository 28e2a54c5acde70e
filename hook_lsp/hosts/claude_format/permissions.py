"""The `permissions` setting."""

from dataclasses import replace

from hook_lsp.base.shapes import STRINGS, Field, one_of, record
from hook_lsp.model.permissions import MODES, Permissions

_KEYS = (
    Field("allow", STRINGS, "Calls that go ahead without a question, unless an ask or deny rule matches."),
    Field("ask", STRINGS, "Calls that the user is asked about, even where an allow rule matches."),
    Field("deny", STRINGS, "Calls that are refused. No allow rule, in any file, makes an exception."),
    Field("defaultMode", MODES, "The mode in which a conversation starts.", default="default"),
    Field("additionalDirectories", STRINGS, "More folders that count as the workspace."),
)
_LOCKS = tuple(
    Field(name, one_of(disable=f"Nobody can enter `{mode}` mode."), f"Takes `{mode}` mode away.")
    for name, mode in (("disableBypassPermissionsMode", "bypassPermissions"), ("disableAutoMode", "auto"))
)
_SETTING = Field(
    "permissions",
    record(*_KEYS, *_LOCKS),
    "Rules for tool calls. Those of all files count together: first deny, then ask, then allow.",
)

PERMISSIONS = Permissions(
    "Bash",
    "Read",
    "Edit",
    bypass_skips_protection=False,
    plan_guards_edits=False,
    allows_by_family_only=False,
    project_modes=("default", "acceptEdits", "plan", "auto", "dontAsk"),
    setting=_SETTING,
    is_recorded=True,
    other_names=(
        *("Cd", "EndConversation", "DesignSync", "REPL", "SendFile", "SendUserMessage"),
        *("Brief", "KillBash", "ListMcpResources", "ListPeers", "ReadMcpResource"),  # older names
        *("AgentOutputTool", "BashOutputTool", "SendFeedback", "TeamCreate", "TeamDelete"),  # removed
    ),
)
ADOPTED = replace(PERMISSIONS, setting=_SETTING.but(shape=record(*_KEYS)), is_recorded=False, other_names=())
"""For a host that has taken the form over, and whose reference says little about it."""
