"""`hook-lsp run --save-test`"""

from hook_lsp.base.wire import Json
from hook_lsp.cli.check_results import note
from hook_lsp.cli.terminal import shown
from hook_lsp.config.test_files import FILE_NAME, Expectation
from hook_lsp.config.test_format.writing import save
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.simulate.saved_tests import table_for_run


def save_test(
    conversation: Conversation, given: Json, verdict: Verdict, expect: Expectation | None = None
) -> None:
    path = conversation.project / FILE_NAME
    table = table_for_run(conversation.host, conversation.project, given, verdict, expect)
    note(f'Saved a test that expects "{table["expect"]}" at {shown(path)}:{save(path, [table])}.')
