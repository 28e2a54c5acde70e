"""The commands that add to an agent's settings: a ready-made hook, another host's hooks, or the relay."""

from collections.abc import Callable
from dataclasses import replace
from difflib import unified_diff
from functools import partial
from pathlib import Path
from typing import Literal

import anyio.to_thread
from pydantic import Field

from hook_lsp.base.changes import Action, Change
from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import listed
from hook_lsp.config.ids import digest
from hook_lsp.hosts import HOSTS
from hook_lsp.lsp.documents import Documents
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.protocol import Server
from hook_lsp.lsp.writer import Writer, save_reminder
from hook_lsp.model.files import Scope
from hook_lsp.plans.adding import NewHook
from hook_lsp.plans.advice import Advice, CommandLineAdvice, EditorAdvice
from hook_lsp.plans.connecting import Connection
from hook_lsp.plans.importing import Import
from hook_lsp.plans.plan import Plan, Section
from hook_lsp.recipes import adding
from hook_lsp.service.methods import workspace_folder
from hook_lsp.service.params import HostName, Params, RecipeParams, WorkspaceParams


class _CommandNames(Params):
    trust: str
    connect: str
    disconnect: str


class _PlanParams(WorkspaceParams):
    commands: _CommandNames | None = None
    """What the editor calls its commands, for the advice."""
    apply: str | None = None
    """The id of the preview that the user has agreed to."""

    @property
    def advice(self) -> Advice:
        names = self.commands
        return EditorAdvice(names.trust, names.connect, names.disconnect) if names else CommandLineAdvice()


class AddParams(_PlanParams):
    recipe: str
    host: HostName | None = None


class _ScopedParams(_PlanParams):
    scope: Literal["project", "local", "user"] | None = None


class ImportParams(_ScopedParams):
    source: HostName = Field(alias="from")
    target: HostName = Field(alias="to")


class ConnectParams(_ScopedParams):
    host: HostName
    run: HostName | None = None
    remove: bool = False


@frozen
class FilePreview:
    uri: str
    action: Action
    diff: list[str]
    """The hunks of a unified diff."""


@frozen
class Preview:
    summary: str
    warnings: list[str]
    sections: list[Section]
    remarks: list[str]
    files: list[FilePreview]
    id: str = ""
    applied: bool = False


class WritingCommands:
    def __init__(self, server: Server, documents: Documents, editor: Editor) -> None:
        self._documents, self._editor, self._writer = documents, editor, Writer(server, documents, editor)

    async def add(self, params: AddParams) -> Preview:
        project, hosts = workspace_folder(params.workspace), [HOSTS[params.host]] if params.host else []
        make = partial(NewHook, params.recipe, project, hosts, params.advice, self._documents.buffers)
        return await self._offer(make, params.apply, reveal=True)

    async def add_recipe(self, params: RecipeParams) -> str:
        """For a client that shows no previews."""
        host, project, buffers = (
            HOSTS[params.host],
            workspace_folder(params.workspace),
            self._documents.buffers,
        )
        addition = await anyio.to_thread.run_sync(adding.plan, params.recipe, project, [host], buffers)
        unsaved = await self._writer.apply(addition.changes)
        path = adding.settings_path(host, project)
        await self._reveal(path, next((each for each in addition.changes if each.path == path), None))
        if addition.changes:
            self._editor.changed()
            self._editor.tell("info", _what_was_written(addition.changes, project))
        else:
            self._editor.tell("info", "That hook is already there.")
        for note in (*addition.notes, *map(save_reminder, unsaved)):
            self._editor.tell("warning", note)
        return path.as_uri()

    async def import_hooks(self, params: ImportParams) -> Preview:
        if params.source == params.target:
            raise InputError("An import needs two different hosts.")
        hosts, scope = (HOSTS[params.source], HOSTS[params.target]), Scope(params.scope or "project")
        project = None if scope is Scope.USER else workspace_folder(params.workspace)
        make = partial(Import, *hosts, scope, project, params.advice, self._documents.buffers)
        return await self._offer(make, params.apply, reveal=True)

    async def connect(self, params: ConnectParams) -> Preview:
        hosts, project = (HOSTS[params.host], HOSTS.get(params.run or "")), workspace_folder(params.workspace)
        scope = None if params.scope in (None, "local") else Scope(params.scope)
        make = partial(
            Connection, *hosts, scope, project, params.advice, self._documents.buffers, remove=params.remove
        )
        return await self._offer(make, params.apply, reveal=False)

    async def _offer(self, make: Callable[[], Plan], agreed: str | None, *, reveal: bool) -> Preview:
        """The plan is made again for the answer, and is applied only if it would look just as it did."""
        plan = await anyio.to_thread.run_sync(make)
        preview = self._preview(plan)
        if agreed is None:
            return preview
        if agreed != preview.id:
            stale = (
                "Nothing was written, as a file changed after the last preview. This is how it stands now."
            )
            return replace(preview, warnings=[stale, *preview.warnings])
        unsaved = await self._writer.apply(plan.changes)
        late = list(map(save_reminder, unsaved)) or await anyio.to_thread.run_sync(plan.after_saving)
        self._editor.changed()
        for change in reversed(plan.hook_changes) if reveal or unsaved else ():  # the first ends up in front
            await self._reveal(change.path, change)
        return replace(
            preview,
            applied=True,
            summary=plan.summary(done=True),
            warnings=[*late, *plan.warnings],
            remarks=await anyio.to_thread.run_sync(partial(plan.remarks, done=True)),
        )

    def _preview(self, plan: Plan) -> Preview:
        unsaved = [
            f"{each.path} has unsaved changes. They are kept, and the file is left for you to save."
            for each in plan.changes
            if self._writer.is_unsaved(each.path)
        ]
        changes = sorted(plan.changes, key=lambda each: each not in plan.hook_changes)
        preview = Preview(
            plan.summary(done=False),
            [*plan.warnings, *unsaved],
            [each for each in plan.sections if each.lines],
            plan.remarks(done=False),
            [FilePreview(each.path.as_uri(), each.action, _hunks(each)) for each in changes],
        )
        return replace(preview, id=digest(preview))

    async def _reveal(self, path: Path, change: Change | None) -> None:
        document = self._documents.at(path)
        line = _first_new_line(change) if change else None
        await self._editor.show(document.path if document else path, line)


def _hunks(change: Change) -> list[str]:
    return list(unified_diff(change.old.splitlines(), change.new.splitlines(), lineterm=""))[2:]


def _first_new_line(change: Change) -> int:
    """Counted from 0. A line that has only gained a comma is not new."""
    old, new = ([line.rstrip(",\r") for line in text.split("\n")] for text in (change.old, change.new))
    return next((index for index, line in enumerate(new) if [line] != old[index : index + 1]), 0)


def _what_was_written(changes: list[Change], project: Path) -> str:
    names = {
        verb: [each.path.relative_to(project).as_posix() for each in changes if each.action == action]
        for action, verb in (("create", "Created"), ("edit", "Changed"))
    }
    return " ".join(f"{verb} {listed(files, 'and')}." for verb, files in names.items() if files)
