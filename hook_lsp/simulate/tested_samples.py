"""A handler's first test, which shows it at work better than a made-up event does."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.config.hooks import Hook
from hook_lsp.config.test_files import FILE_NAME, read_test_file
from hook_lsp.matching.conditions import condition_holds
from hook_lsp.matching.matchers import RunawayMatcher, read_matcher
from hook_lsp.runtime.trust.assessment import needs_trust
from hook_lsp.scripts.trusted import project_scripts
from hook_lsp.simulate.testing.cases import Case, cases_of


def first_case(hook: Hook, project: Path) -> Case | None:
    """Picks a case that the hook would see. Guards share a matcher, so one with its reason comes first."""
    if not needs_trust(hook.source):  # the user's own hook gets nothing from the project
        return None
    try:
        file = read_test_file(project / FILE_NAME)
        if file.hosts and hook.host not in file.hosts:
            return None
        cases = (case for test in file.tests for case in cases_of(file, test, [hook.host]))
        # From another folder the hook could run a script that is not trusted.
        seen = [each for each in cases if each.cwd == project and _would_see(hook, each)]
    except (InputError, RunawayMatcher):
        return None
    code = "\n".join(_code(hook))
    own = (each for each in seen if (words := each.test.reason or each.test.context) and words in code)
    return next(own, seen[0] if seen else None)


def _would_see(hook: Hook, case: Case) -> bool:
    host, event, payload = hook.host, hook.event, case.payload
    if payload.event is not event:
        return False
    if event.matches and not read_matcher(host, event, hook.group.matcher).selects(payload.subject):
        return False
    return not hook.condition or condition_holds(host, hook.condition, payload, case.cwd, case.cwd)


def _code(hook: Hook) -> Iterator[str]:
    yield hook.label
    for each in project_scripts(hook):
        with suppress(InputError):
            yield read_text(each)
