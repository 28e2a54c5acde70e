"""The settings that turn every hook off."""

from collections.abc import Sequence

from hook_lsp.base.shapes import BOOLEAN, Field, record
from hook_lsp.model.files import Scope, Setting, Settings

_HOOKS = Field("hooks", BOOLEAN, "`false` turns every hook off. The project's value wins.", default=True)
_FORMER = Field("codex_hooks", BOOLEAN, "The former name of `hooks`.", default=True)
FEATURES = Field("features", record(_HOOKS, _FORMER), "Turns parts of Codex on or off.", role=Setting.SWITCH)
MANAGED_ONLY = Field(
    "allow_managed_hooks_only",
    BOOLEAN,
    "In requirements.toml, `true` turns off every hook that is not managed. Elsewhere it does nothing.",
    default=False,
    role=Setting.MANAGED_ONLY,
)


def switched_off(files: Sequence[Settings], scope: Scope) -> str | None:
    for file in files:
        is_required = file.scope is Scope.MANAGED and file.path.name == "requirements.toml"
        if is_required and scope is not Scope.MANAGED and file.values.get(MANAGED_ONLY.name) is True:
            return f"{MANAGED_ONLY.name} is set in {file.path}."
    for name in (_HOOKS.name, _FORMER.name):
        for file in reversed(files):
            if isinstance(features := file.values.get(FEATURES.name), dict) and name in features:
                return f"features.{name} is false in {file.path}." if features[name] is False else None
    return None
