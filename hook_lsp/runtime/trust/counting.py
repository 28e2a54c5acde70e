"""Which of a conversation's files count, given what the user has trusted."""

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, Protocol

from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.installed import IsHeld
from hook_lsp.config.sources import Source
from hook_lsp.model.files import Scope
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.trust.assessment import Trust, assess, needs_trust
from hook_lsp.runtime.trust.plugins import plugin_choices

Files = dict[Source, HookFile | None]
"""None stands for a file that does not exist."""


class PluginFiles(Protocol):
    def __call__(self, settings: Files, folders: tuple[Path, ...], is_held: IsHeld | None = None) -> Files:
        """The files of the plugins that such settings load."""


class Counted(NamedTuple):
    files: Files
    deciding: Files
    """The settings that have decided which plugins are among the files."""
    distrust: Trust | None = None


class Counting:
    def __init__(self, conversation: Conversation, own: Files, plugins: PluginFiles) -> None:
        """`own` has the settings and attachments."""
        self._conversation, self._own, self._plugins = conversation, own, plugins
        self.wanted = plugins(own, conversation.plugins)
        """The plugins' files that the host loads."""

    @cached_property
    def covered(self) -> Files:
        """The plugins' files that are assessed."""
        return self._plugins(self._usual, ()) | self.wanted

    @cached_property
    def choices(self) -> Json:
        personal, chosen = self._personal_plugins(self._usual, ()), self._plugins(self._usual, ())
        settings = list(filter(None, self._usual.values()))
        return plugin_choices(settings, added=beyond(chosen, personal), lost=beyond(personal, chosen))

    def count(self) -> Counted:
        """Neither its plugins nor the main checkout's file hold back the project's own files."""
        conversation, own = self._conversation, self._own
        everything = Counted(own | self.wanted, own)
        if conversation.trusted:
            return everything
        judge = partial(assess, conversation.host, conversation.project, restricted=conversation.restricted)
        if (whole := judge(own | self.covered, self.choices)).holds:
            return everything
        if judge(own).holds:
            trust = replace(judge(self.covered, self.choices), holds=False, only_plugins=True)
            held = self._without_plugins(own, trust)
            differing = beyond(everything.files, held.files) + beyond(held.files, everything.files)
            # Most plugins have no hooks, and those are not worth a question.
            return held if trust.held_guards or any(each.hooks for each in differing) else everything
        root = conversation.project
        outer = {s: file for s, file in own.items() if s.scope.in_project and not _lies_in(s, root)}
        inner = {s: file for s, file in own.items() if s not in outer}
        if outer and judge(inner | self.covered, self.choices).holds:
            plugins = self._plugins(inner, conversation.plugins)
            agreed = {s: file for s, file in plugins.items() if s in self.covered or not needs_trust(s)}
            return Counted(inner | agreed, inner, judge(outer))
        if outer and judge(inner).holds:
            return self._without_plugins(inner, judge(outer | self.covered, self.choices))
        return self._without_plugins(_personal(own), whole)

    def shared(self, counted: Counted) -> Counted:
        """The same, without the user's own settings and the plugins that only those bring."""
        deciding = _shared(counted.deciding)
        plugins = _shared(self._plugins(deciding, self._conversation.plugins))
        if not self._conversation.trusted:  # a plugin that personal settings turn off was never assessed
            assessed = set(map(_however_enabled, counted.files))
            plugins = {
                s: f for s, f in plugins.items() if _however_enabled(s) in assessed or not needs_trust(s)
            }
        own = {source: file for source, file in counted.files.items() if source in self._own}
        return Counted(_shared(own) | plugins, deciding, counted.distrust)

    def _without_plugins(self, own: Files, trust: Trust) -> Counted:
        """With only the plugins that the project has no say in."""
        return Counted(own | self._personal_plugins(own, self._conversation.plugins), _personal(own), trust)

    def _personal_plugins(self, own: Files, folders: tuple[Path, ...]) -> Files:
        """A plugin that lies in the project could push one of these out by taking its name."""
        return _personal(self._plugins(_personal(own), folders, needs_trust))

    @cached_property
    def _usual(self) -> Files:
        """What one run adds on its command line must not look like a change to the project."""
        return {source: file for source, file in self._own.items() if source.scope is not Scope.FLAG}


def beyond(files: Files, others: Files) -> list[HookFile]:
    """The files that `others` lacks. It makes no difference which settings have enabled a plugin."""
    known = set(map(_however_enabled, others))
    return [file for source, file in files.items() if file and _however_enabled(source) not in known]


def _lies_in(source: Source, project: Path) -> bool:
    return source.location is not None and source.location.base_of(source.path) == project


def _however_enabled(source: Source) -> Source:
    return replace(source, plugin=replace(source.plugin, enabled_by=None)) if source.plugin else source


def _shared(files: Files) -> Files:
    def origin(source: Source) -> Scope | None:
        return source.plugin.enabled_by if source.plugin else source.scope

    return {source: file for source, file in files.items() if origin(source) not in (Scope.USER, Scope.LOCAL)}


def _personal(files: Files) -> Files:
    return {source: file for source, file in files.items() if not needs_trust(source)}
