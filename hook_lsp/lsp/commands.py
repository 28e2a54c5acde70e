"""The commands about one file. Each names what the server offered, never a path or a command line."""

from pathlib import Path

import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import path_of
from hook_lsp.base.text import quoted
from hook_lsp.checks.fixing import apply_file_change
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.ids import digest, fingerprint
from hook_lsp.lsp.checker import Checker
from hook_lsp.lsp.documents import Documents
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.offers import APPLY_EDIT
from hook_lsp.lsp.protocol import Server
from hook_lsp.lsp.writer import apply_edits
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.runtime import Runtime
from hook_lsp.service.params import FixParams, HookParams, RunParams
from hook_lsp.simulate.one_hook import SavedFile, project_of, saved_version
from hook_lsp.simulate.report import describe_verdict
from hook_lsp.simulate.saved_samples import editable_sample


class Commands:
    def __init__(
        self, server: Server, documents: Documents, checker: Checker, editor: Editor, runtime: Runtime
    ) -> None:
        self._server, self._documents, self._editor, self._runtime = server, documents, editor, runtime
        self._checker = checker

    async def apply_fix(self, params: FixParams) -> bool:
        if (document := self._documents.get(params.uri)) is None:
            raise InputError(f"{params.uri} is not an open hook file or script.")
        findings = await self._checker.findings(document)
        fix = next((fix for each in findings for fix in each.fixes if digest(fix) == params.fix), None)
        if fix is None or self._documents.get(params.uri) is not document:
            raise InputError("That fix no longer applies: the hook file or its script has changed.")
        if fix.edits and not self._server.client_can(APPLY_EDIT):
            raise InputError("This editor takes no edits from a command. Use the code action's own edit.")
        if fix.file:
            apply_file_change(fix.file)
        if fix.edits:
            await apply_edits(self._server, document, fix.edits)
        if fix.file and fix.file.content is not None:
            await self._editor.show(fix.file.path)
        return True

    async def run(self, params: RunParams) -> Verdict:
        file, typed = self._hook(params)
        saved = SavedFile(
            file.source, self._server.folders, self._server.encoding, restricted=self._runtime.restricted
        )
        hook = saved_version(typed, file, saved.file)
        sample = await anyio.to_thread.run_sync(saved.sample, hook, params.input)
        verdict = await saved.fire(hook, sample, self._editor, self._runtime)
        lines = describe_verdict(hook.host, hook.event, sample.input, verdict)
        if case := sample.case:
            lines.append(f"The event is that of the test {quoted(case.test.name)}, at {case.place}.")
        if _content(file) != _content(saved.file):
            lines.insert(0, "The file has unsaved changes, so this uses the saved version.")
        for script in self._checker.workspace.unsaved_scripts(file.source.path, params.hook):
            lines.insert(0, f"{script.name} has unsaved changes, so this uses the saved version.")
        self._editor.report(verdict, lines)
        return verdict

    async def edit_sample(self, params: HookParams) -> str:
        file, hook = self._hook(params)
        project = project_of(file.source, self._server.folders)
        path = await anyio.to_thread.run_sync(editable_sample, hook, project)
        await self._editor.show(path)
        return path.as_uri()

    def _hook_file(self, uri: str) -> HookFile:
        if document := self._documents.hook_file(uri):
            return document.file
        result = self._checker.workspace.results.get(path_of(uri) or Path())
        if not (result and result.file and result.report.uses):
            raise InputError(f"{uri} is not an open hook file, and runs no open script.")
        return result.file

    def _hook(self, params: HookParams) -> tuple[HookFile, Hook]:
        file = self._hook_file(params.uri)
        for hook in file.hooks:
            if fingerprint(hook) == params.hook:
                return file, hook
        raise InputError("That hook has changed since the command was offered. Try again.")


def _content(file: HookFile) -> object:
    """Without line endings and the like, which an editor changes as it reads a file."""
    root = file.document.tree.root
    return root and root.data(), len(file.document.tree.parse_errors)
