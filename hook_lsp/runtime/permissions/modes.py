"""What the settings say about a conversation's permission mode."""

from hook_lsp.config.hooks import HookFile
from hook_lsp.model.permissions import MODES
from hook_lsp.runtime.configuration import View
from hook_lsp.runtime.trust.assessment import is_agreed_mode, needs_trust

_SWITCHES = {"bypassPermissions": "disableBypassPermissionsMode", "auto": "disableAutoMode"}
_STRICT = ("default", "plan", "dontAsk")


def saved_mode(view: View, *, trusted: bool = False) -> str:
    """The mode to start in, where the agent names none. `trusted` stands in for the trust store."""
    return next((file.mode for file in reversed(view.layers.files) if _counts(file, trusted)), "default")


def why_disabled(mode: str, view: View) -> str | None:
    """Says why a mode is disabled. Any file can rule a mode out, even one that is not trusted."""
    if switch := _SWITCHES.get(mode):
        for file in (*view.layers.files, *view.held):
            if "disable" in (file.permission(switch), file.settings.get(switch)):
                return f"{switch} is set in {file.source.path}."
    return None


def _counts(file: HookFile, trusted: bool) -> bool:
    if not needs_trust(file.source):
        return file.mode in MODES.choices
    permissions = file.source.host.permissions
    return bool(permissions and file.mode in permissions.project_modes) and (
        trusted or file.mode in _STRICT or is_agreed_mode(file)
    )
