"""Names for tests, by which a client chooses them. They outlast edits to the other tests."""

from collections import Counter

from hook_lsp.base.buffers import real_path
from hook_lsp.config.ids import digest
from hook_lsp.config.test_files import HookTest, TestFile


def ids_of(file: TestFile) -> dict[HookTest, str]:
    path, seen, ids = str(real_path(file.path)), Counter[str](), {}
    for test in file.tests:
        seen[test.name] += 1
        ids[test] = digest(path, test.name, seen[test.name])
    return ids


def case_id(test_id: str, host: str, subject: str) -> str:
    return f"{test_id}/{host}/{digest(subject)}"


def owner_of(any_id: str) -> str:
    """The test's id, from its own or from that of one of its cases."""
    return any_id.partition("/")[0]
