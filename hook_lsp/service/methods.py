"""The hooks/* methods."""

import os
from pathlib import Path
from typing import Any

import anyio
import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Snapshot, absolute, path_of
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json, dump
from hook_lsp.config.settings_sources import hosts_in_use, settings_paths
from hook_lsp.hosts import HOSTS
from hook_lsp.model.host import Host
from hook_lsp.model.verdict import Run, Verdict
from hook_lsp.recipes.catalog import recipes
from hook_lsp.rpc.framing import NO_METHOD, Refusal
from hook_lsp.runtime.conversation import Conversation, new_id
from hook_lsp.runtime.history import Past, PastWithRecorded
from hook_lsp.runtime.listing import Listing, list_conversation, list_projects
from hook_lsp.runtime.permissions.actions import ToolCall, describe_call
from hook_lsp.runtime.permissions.authorize import Authorization, authorize
from hook_lsp.runtime.session import Session
from hook_lsp.service import messages
from hook_lsp.service.params import (
    AuthorizeParams,
    DispatchParams,
    HistoryParams,
    OpenParams,
    Params,
    QueryParams,
    RelayParams,
    SessionParams,
    ToolCallParams,
    UpdateParams,
    params_for,
)
from hook_lsp.service.service import REQUESTS, Caller, Service


class _RemoteAgent:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def started(self, session_id: str, event: str, run: Run, payload: Json) -> None:
        self._caller.notify("hooks/didStart", dump(messages.RunNotice(session_id, event, run)))

    def finished(self, session_id: str, event: str, run: Run, payload: Json) -> None:
        self._caller.notify("hooks/didFinish", dump(messages.RunNotice(session_id, event, run)))

    def rewake(self, session_id: str, reason: str) -> None:
        self._caller.notify("hooks/rewake", dump(messages.Rewake(session_id, reason)))

    async def evaluate(self, session_id: str, event: str, handler: Json, payload: Json) -> object:
        params = messages.Evaluate(session_id, event, handler, payload)
        return await self._caller.request("hooks/evaluate", dump(params))


class Methods:
    """The methods for one caller, who can use only the conversations that it has opened."""

    def __init__(self, service: Service, caller: Caller) -> None:
        self._service, self._runtime, self._window = service, service.runtime, service.window
        self._agent = _RemoteAgent(caller)
        self._opened: set[str] = set()

    async def call(self, name: str, params: Any) -> object:
        if name not in REQUESTS:
            raise Refusal(NO_METHOD, f"There is no method {name}.")
        method = getattr(Methods, REQUESTS[name])
        return dump(await method(self, params_for(method, params)))

    async def leave(self) -> None:
        """Ends the caller's conversations. Their SessionEnd hooks go on if it stops waiting."""
        opened, self._opened, ended = self._opened, set(), anyio.Event()

        async def end() -> None:
            await self._runtime.end(opened)
            ended.set()

        self._runtime.tasks.start_soon(end)
        await ended.wait()

    def _session(self, params: SessionParams) -> Session:
        if params.session_id not in self._opened:
            raise InputError(f"sessionId: no session {quoted(params.session_id)} is open.")
        return self._runtime.session(params.session_id)

    async def open(self, params: OpenParams) -> messages.Opened:
        project = workspace_folder(params.workspace)
        conversation = Conversation(
            HOSTS[params.host],
            project,
            params.session_id or new_id(),
            settings=tuple(_path(each, project) for each in params.settings or ()),
            mode=params.permission_mode or "default",
            takes_saved_mode=params.permission_mode is None,
            transcript=_path(params.transcript_path, project) if params.transcript_path else None,
            hosted=params.provider == "hosted",
            safe_mode=bool(params.safe_mode),
            idle_seconds=60 if params.idle_seconds is None else params.idle_seconds,
            evaluates=frozenset(params.evaluates or ()),
            encoding=self._window.encoding,
            env=dict(os.environ) if params.env is None else params.env,
        )
        warnings = await self._runtime.open(conversation, self._service.person, self._agent)
        self._opened.add(conversation.id)
        return messages.Opened(conversation.id, warnings, conversation.mode)

    async def dispatch(self, params: DispatchParams) -> Verdict:
        return await self._session(params).dispatch(params.event, params.input or {})

    async def authorize(self, params: AuthorizeParams) -> Authorization:
        return await authorize(
            self._session(params),
            params.tool_name,
            params.tool_input,
            params.tool_use_id,
            requires_confirmation=bool(params.requires_confirmation),
            auto_decision=params.auto_decision,
        )

    async def tool_call(self, params: ToolCallParams) -> ToolCall:
        conversation = self._session(params).conversation
        return describe_call(conversation.host, conversation.cwd, params.action, params.arguments)

    async def update(self, params: UpdateParams) -> messages.Updated:
        session = self._session(params)
        project = session.conversation.project
        cwd = _path(params.cwd, project) if params.cwd else None
        attach, detach = (
            [_path(each, project) for each in paths or ()] for paths in (params.attach, params.detach)
        )
        return messages.Updated(await session.update(params.permission_mode, cwd, attach, detach))

    async def interrupt(self, params: SessionParams) -> None:
        self._session(params).interrupt()

    async def close(self, params: SessionParams) -> None:
        self._opened.remove(self._session(params).conversation.id)
        await self._runtime.close(params.session_id)

    async def list(self, params: QueryParams) -> Listing:
        encoding = self._window.encoding
        if params.session_id is not None:
            view = await self._runtime.session(params.session_id).current()
            return await anyio.to_thread.run_sync(list_conversation, view, encoding)
        folders = [workspace_folder(params.workspace)] if params.workspace else self._window.folders
        folders = folders or [Path.home()]
        # A host that is not in use yet comes into the listing with its first file.
        hosts = [HOSTS[params.host]] if params.host else HOSTS.values()
        first_files = Snapshot(
            path for each in folders for host in hosts for path in settings_paths(host, each)
        )
        conversations = [
            Conversation(host, each, restricted=self._runtime.restricted)
            for each in folders
            for host in ([HOSTS[params.host]] if params.host else hosts_in_use(each))
        ]
        listing, disk = await anyio.to_thread.run_sync(list_projects, conversations, encoding)
        self._runtime.listed.include(first_files)
        self._runtime.listed.include(disk)
        return listing

    async def history(self, params: HistoryParams) -> Past | PastWithRecorded:
        project = workspace_folder(params.workspace) if params.workspace else None
        return self._runtime.history.past(
            params.session_id, params.host, project, recorded=bool(params.recorded)
        )

    async def catalog(self, params: Params) -> messages.Catalog:
        return messages.Catalog([_entry(host) for host in HOSTS.values()])

    async def socket(self, params: Params) -> messages.Address:
        return messages.Address(self._service.socket, [str(each) for each in self._window.folders])

    async def relay(self, params: RelayParams) -> messages.Relayed:
        answer = self._service.relay.answer
        return messages.Relayed(
            await answer(params.host, params.run, params.input, params.env, params.untrusted)
        )


def _entry(host: Host) -> messages.HostEntry:
    events = [messages.EventEntry(each.name, each.doc) for each in host.events.values()]
    offered = [messages.RecipeEntry(each.name, each.title, each.doc) for each in recipes(host).values()]
    return messages.HostEntry(host.name, host.title, events, offered)


def workspace_folder(uri: str) -> Path:
    if (path := path_of(uri)) is None:
        raise InputError(f"workspace: it must be a file: URI, not {uri}.")
    return path


def _path(name: str, project: Path) -> Path:
    return path_of(name) or absolute(name, project)
