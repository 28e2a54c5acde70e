"""What a test file must be trusted for.

Its calls are only text on a hook's stdin. But a variable can make a shell run anything, and another folder
can give a hook another script, so trust in the project's hooks does not cover those.
"""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen
from hook_lsp.config.hooks import Hook
from hook_lsp.config.test_files import HookTest, TestFile, find_test_files, read_test_file
from hook_lsp.hosts import HOSTS
from hook_lsp.runtime.ports import Person
from hook_lsp.runtime.trust.prompt import NOT_NOW, TRUST
from hook_lsp.runtime.trust.store import record_trust, trusted_versions
from hook_lsp.scripts.trusted import project_scripts
from hook_lsp.simulate.testing.cases import folder_of

_KEY = "tests"
"""In the trust store, it stands where a host's name does."""


@frozen
class Consent:
    file: TestFile

    @property
    def name(self) -> str:
        return Path(os.path.relpath(self.file.path, self.file.project)).as_posix()

    def missing(self, tests: Iterable[HookTest]) -> list[str]:
        """What these tests set for hooks, and the user has not agreed to."""
        if not (facts := self._facts(tests)):
            return []
        try:
            versions = trusted_versions(self.file.project, _KEY)
        except InputError:  # a damaged store trusts nothing
            versions = []
        agreed = {fact for each in versions if self.name in each for fact in each[self.name]["facts"]}
        return [each for each in facts if each not in agreed]

    def grant(self, tests: Iterable[HookTest]) -> None:
        missing = set(self.missing(self.file.tests)) - set(self._facts(tests))
        facts = [each for each in self._facts(self.file.tests) if each not in missing]
        record_trust(self.file.project, _KEY, {self.name: {"facts": facts, "guards": []}})

    async def require(self, tests: list[HookTest], person: Person, *, restricted: bool) -> None:
        missing = self._facts(tests) if restricted else self.missing(tests)
        if not missing:
            return
        question = f"Trust what {self.file.path} sets for hooks? It can change what they run."
        if not restricted and await person.ask("\n".join([question, *missing]), (TRUST, NOT_NOW)) == TRUST:
            self.grant(tests)
            return
        first = next(each for each in tests if missing[0] in self._facts([each]))
        problem = f"The test's {missing[0].split()[0]} can change what the hooks run, and is not trusted."
        raise InputError(f"{self.file.path}:{first.line}: {problem} See `hook-lsp trust`.")

    def _facts(self, tests: Iterable[HookTest]) -> list[str]:
        facts, project = set(), os.path.realpath(self.file.project)
        for test in tests:
            if test.env:
                facts.add(f"env {json.dumps(dict(test.env), ensure_ascii=False, sort_keys=True)}")
            for folder in {os.path.realpath(folder_of(self.file, test, host)) for host in HOSTS.values()}:
                if not Path(folder).is_relative_to(project):
                    facts.add(f"cwd {json.dumps(folder, ensure_ascii=False)}")
        return sorted(facts)


def pending_consents(project: Path) -> dict[Consent, list[str]]:
    """For each of the project's test files, what there is to agree to."""
    pending = {}
    for path in find_test_files(project):
        with suppress(InputError):  # what cannot be read cannot run either
            consent = Consent(read_test_file(path))
            if consent.file.project == project and (facts := consent.missing(consent.file.tests)):
                pending[consent] = facts
    return pending


def other_script(hooks: Iterable[Hook], project: Path, folder: Path) -> Path | None:
    """A file that a hook may run if it starts in `folder`, in place of one that was trusted."""
    for hook in hooks if folder != project else ():
        if hook.command and hook.host.runs_in_cwd:
            scripts = (os.path.relpath(each, project) for each in project_scripts(hook))
            for name in {*scripts, *re.findall(r"[\w./@+-]+", hook.label)}:
                path = folder / name
                if os.path.isfile(path) and os.path.realpath(path) != os.path.realpath(project / name):
                    return path
    return None
