"""What a project decides about plugins, as one entry of the trust store."""

from collections.abc import Iterator, Sequence

from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import HookFile
from hook_lsp.runtime.trust.assessment import needs_trust
from hook_lsp.runtime.trust.facts import fact_json, guards_of, name_of


def plugin_choices(settings: Sequence[HookFile], added: Sequence[HookFile], lost: Sequence[HookFile]) -> Json:
    """`added` has the plugins' files that are in force only through trust, and `lost` only without it."""
    facts = [fact for file in settings if needs_trust(file.source) for fact in _switches(file)]
    # A file's own facts would not show that its plugin has stopped naming it.
    facts += [f"loads {name_of(each.source)}" for each in added if each.hooks and needs_trust(each.source)]
    # A plugin can also be pushed out, by one that takes its name.
    stopped = filter(None, (each.source.plugin for each in lost if each.hooks))
    unsaid = (f"turns off {fact_json(f'{each.name}@{each.marketplace}')}" for each in stopped)
    facts += [each for each in unsaid if not any(fact.endswith(each) for fact in facts)]
    return {"facts": sorted(set(facts)), "guards": [guard for file in added for guard in guards_of(file)]}


def _switches(file: HookFile) -> Iterator[str]:
    for setting in file.source.host.plugin_settings:
        values = file.settings.get(setting)
        for key, value in values.items() if isinstance(values, dict) else ():
            name = fact_json(key)
            if isinstance(value, bool):
                fact = f"turns {'on' if value else 'off'} {name}"
            else:
                fact = f"{setting} {name} {fact_json(value)}"
            yield f"{name_of(file.source)} {fact}"
