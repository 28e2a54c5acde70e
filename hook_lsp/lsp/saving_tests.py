"""The command that makes a test of a past run."""

import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import quoted
from hook_lsp.config.test_files import FILE_NAME
from hook_lsp.config.test_format.writing import addition, save
from hook_lsp.hosts import HOSTS
from hook_lsp.lsp.documents import Documents
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.protocol import Server
from hook_lsp.lsp.writer import apply_edits
from hook_lsp.model.verdict import Decision, Verdict
from hook_lsp.runtime.history import History, PastAgentRun, PastRun
from hook_lsp.service.methods import workspace_folder
from hook_lsp.service.params import EventParams, Params
from hook_lsp.simulate.saved_tests import table_for_run

_STRONGEST_FIRST: tuple[Decision, ...] = ("block", "defer", "ask", "allow", "none")


class _Run(Params):
    decision: Decision = "none"


class PastRunParams(EventParams):
    run: _Run
    session_id: str | None = None


class SavingTests:
    def __init__(self, server: Server, documents: Documents, editor: Editor, history: History) -> None:
        self._server, self._documents, self._editor, self._history = server, documents, editor, history

    async def save(self, params: PastRunParams) -> str:
        if params.input is None:
            raise InputError("This run's input was not kept, so it cannot be saved as a test.")
        project = workspace_folder(params.workspace)
        verdict = Verdict(params.event, self._decision(params))
        table, path = table_for_run(HOSTS[params.host], project, params.input, verdict), project / FILE_NAME
        if document := self._documents.at(path):
            path = document.path
            edit, line = await anyio.to_thread.run_sync(addition, path, document.text, [table])
            await apply_edits(self._server, document, [edit])
        else:
            line = await anyio.to_thread.run_sync(save, path, [table])
        await self._editor.show(path, line - 1)
        expected = quoted(table["expect"])
        self._editor.tell("info", f"The new test expects {expected}, which was this run's outcome.")
        return path.as_uri()

    def _decision(self, params: PastRunParams) -> Decision:
        """A test is about the whole event, for which another hook may have decided."""
        runs: list[PastRun | PastAgentRun] = [*self._history.past().runs, *self._history.recorded]
        event = params.session_id, params.event, params.input
        others = (each for each in runs if (each.session_id, each.event, each.input) == event)
        return min({params.run.decision, *(each.run.decision for each in others)}, key=_STRONGEST_FIRST.index)
