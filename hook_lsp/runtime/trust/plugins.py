"""What a project decides about plugins, as one entry of the trust store."""

import json
from collections.abc import Iterator, Sequence

from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import HookFile
from hook_lsp.runtime.trust.assessment import guards_of, name_of, needs_trust


def plugin_choices(settings: Sequence[HookFile], added: Sequence[HookFile]) -> Json:
    """`added` has the plugins' files that are in force only through trust."""
    facts = [fact for file in settings if needs_trust(file.source) for fact in _switches(file)]
    # A file's own facts would not show that its plugin has stopped naming it.
    facts += [f"loads {name_of(each.source)}" for each in added if each.hooks and needs_trust(each.source)]
    return {"facts": sorted(set(facts)), "guards": [guard for file in added for guard in guards_of(file)]}


def _switches(file: HookFile) -> Iterator[str]:
    for setting in file.source.host.plugin_settings:
        values = file.settings.get(setting)
        for key, value in values.items() if isinstance(values, dict) else ():
            name = json.dumps(key, ensure_ascii=False)
            if isinstance(value, bool):
                fact = f"turns {'on' if value else 'off'} {name}"
            else:
                fact = f"{setting} {name} {json.dumps(value, ensure_ascii=False, sort_keys=True)}"
            yield f"{name_of(file.source)} {fact}"
