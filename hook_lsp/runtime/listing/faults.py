"""What `check` finds, for each hook and rule of a listing."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import lru_cache

from hook_lsp.base.cache import Memo
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Snapshot
from hook_lsp.checks import check
from hook_lsp.checks.options import Options, options_for
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.sources import Source
from hook_lsp.model.finding import Finding
from hook_lsp.syntax.tree import Node


@lru_cache(maxsize=64)
def _memo(_source: Source) -> Memo:
    """An editor lists again after every run, and few scripts change in between."""
    return Memo()


@dataclass
class Faults:
    """The findings of each file, which is checked at the first question about it."""

    warnings: list[str] = field(default_factory=list)
    disk: Snapshot = field(default_factory=lambda: Snapshot(()))
    """What the findings depend on."""
    _found: dict[tuple[HookFile, bool], list[Finding]] = field(default_factory=dict)

    def within(self, file: HookFile, *nodes: Node | None, silenced: bool = False) -> list[Finding]:
        """With `silenced`, also those that the project has turned off: a dead guard stays dead."""
        if (file, silenced) not in self._found:
            self._found[file, silenced] = self._check(file, silenced)
        found = self._found[file, silenced]

        def index(offset: int) -> int:
            return bisect_left(found, offset, key=lambda each: each.span.start)

        return [each for node in nodes if node for each in found[index(node.start) : index(node.end)]]

    def _check(self, file: HookFile, silenced: bool) -> list[Finding]:
        try:
            options = options_for(file.source.path)
        except InputError as error:
            self.warnings.append(str(error))
            options = Options()
        report = check(file, Options(tools=options.tools) if silenced else options, _memo(file.source))
        self.disk.include(Snapshot.of({**options.seen, **report.seen}))
        return report.findings
