"""`hook-lsp run --save-test`"""

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.cli.check_results import note
from hook_lsp.cli.terminal import shown
from hook_lsp.config.test_files import FILE_NAME, Expectation
from hook_lsp.config.test_format.writing import save
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.session import Session
from hook_lsp.simulate.saved_tests import table_for_run
from hook_lsp.simulate.testing.plan import may_object


def save_test(session: Session, given: Json, verdict: Verdict, expect: Expectation | None = None) -> None:
    conversation, files = session.conversation, session.configuration.view().layers.files
    path, event = conversation.project / FILE_NAME, conversation.host.event(verdict.event)
    table = table_for_run(conversation.host, conversation.project, given, verdict, expect)
    hooks = [hook for file in files for hook in file.hooks]
    if table["expect"] == "pass" and not (verdict.runs or may_object(files, hooks, event)):
        raise InputError(
            f"No test was saved. It would check nothing, as there is no {event.name} hook or rule."
        )
    note(f'Saved a test that expects "{table["expect"]}" at {shown(path)}:{save(path, [table])}.')
