"""The hooks/* methods."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pygls.exceptions import JsonRpcInvalidParams

from hook_lsp.assist.recipes import recipes
from hook_lsp.config.files import absolute
from hook_lsp.errors import InputError
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.model import Host
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation, new_id
from hook_lsp.runtime.history import Past
from hook_lsp.runtime.listing import Listing, list_hooks
from hook_lsp.runtime.permissions.authorize import Authorization, authorize
from hook_lsp.runtime.permissions.tool_names import ToolCall, describe_call
from hook_lsp.runtime.ports import Agent, Person
from hook_lsp.runtime.runtime import Runtime
from hook_lsp.server import messages
from hook_lsp.server.convert import path_of
from hook_lsp.server.protocol import Server
from hook_lsp.verdicts.model import Run, Verdict
from hook_lsp.wire import Json, dump

P = TypeVar("P", bound=messages.Params)


class Client:
    """The other end of the connection, as the agent of the conversations that it opens."""

    def __init__(self, server: Server) -> None:
        self._server = server

    def started(self, session_id: str, event: str, run: Run, payload: Json) -> None:
        self._server.protocol.notify("hooks/didStart", dump(messages.RunNotice(session_id, event, run)))

    def finished(self, session_id: str, event: str, run: Run, payload: Json) -> None:
        self._server.protocol.notify("hooks/didFinish", dump(messages.RunNotice(session_id, event, run)))

    def rewake(self, session_id: str, reason: str) -> None:
        self._server.protocol.notify("hooks/rewake", dump(messages.Rewake(session_id, reason)))

    async def evaluate(self, session_id: str, event: str, handler: Json, payload: Json) -> object:
        return await self._server.request(
            "hooks/evaluate", dump(messages.Evaluate(session_id, event, handler, payload))
        )


class Methods:
    def __init__(self, server: Server, runtime: Runtime, person: Person, agent: Agent) -> None:
        self._server, self._runtime, self._person, self._agent = server, runtime, person, agent

    async def open(self, params: messages.OpenParams) -> messages.Opened:
        project = workspace_folder(params.workspace)
        conversation = Conversation(
            HOSTS[params.host],
            project,
            params.session_id or new_id(),
            settings=tuple(_path(each, project) for each in params.settings or ()),
            mode=params.permission_mode or "default",
            transcript=_path(params.transcript_path, project) if params.transcript_path else None,
            hosted=params.provider == "hosted",
            safe_mode=bool(params.safe_mode),
            idle_seconds=60 if params.idle_seconds is None else params.idle_seconds,
            evaluates=frozenset(params.evaluates or ()),
            encoding=self._server.encoding,
        )
        warnings = await self._runtime.open(conversation, self._person, self._agent)
        return messages.Opened(conversation.id, warnings)

    async def dispatch(self, params: messages.DispatchParams) -> Verdict:
        return await self._runtime.session(params.session_id).dispatch(params.event, params.input or {})

    async def authorize(self, params: messages.AuthorizeParams) -> Authorization:
        return await authorize(
            self._runtime.session(params.session_id),
            params.tool_name,
            params.tool_input,
            params.tool_use_id,
            requires_confirmation=bool(params.requires_confirmation),
            auto_decision=params.auto_decision,
        )

    async def tool_call(self, params: messages.ToolCallParams) -> ToolCall:
        conversation = self._runtime.session(params.session_id).conversation
        return describe_call(conversation.host, conversation.cwd, params.action, params.arguments)

    async def update(self, params: messages.UpdateParams) -> messages.Updated:
        session = self._runtime.session(params.session_id)
        project = session.conversation.project
        cwd = _path(params.cwd, project) if params.cwd else None
        attach, detach = (
            [_path(each, project) for each in paths or ()] for paths in (params.attach, params.detach)
        )
        return messages.Updated(await session.update(params.permission_mode, cwd, attach, detach))

    async def interrupt(self, params: messages.SessionParams) -> None:
        self._runtime.session(params.session_id).interrupt()

    async def close(self, params: messages.SessionParams) -> None:
        await self._runtime.close(params.session_id)

    async def list(self, params: messages.QueryParams) -> Listing:
        if params.session_id is not None:
            views = [await self._runtime.session(params.session_id).current()]
        else:
            hosts = [HOSTS[params.host]] if params.host else HOSTS.values()
            projects = (
                [workspace_folder(params.workspace)]
                if params.workspace
                else self._server.folders or [Path.home()]
            )
            asked = (
                Conversation(host, each, restricted=self._runtime.restricted)
                for each in projects
                for host in hosts
            )
            views = [Configuration(each).view() for each in asked]
        return list_hooks(views, self._server.encoding)

    async def history(self, params: messages.QueryParams) -> Past:
        project = workspace_folder(params.workspace) if params.workspace else None
        return self._runtime.history.past(params.session_id, params.host, project)

    async def catalog(self, params: messages.Params) -> messages.Catalog:
        return messages.Catalog([_entry(host) for host in HOSTS.values()])


REQUESTS: dict[str, Callable[[Methods, Any], Awaitable[object]]] = {
    "hooks/session/open": Methods.open,
    "hooks/dispatch": Methods.dispatch,
    "hooks/authorize": Methods.authorize,
    "hooks/toolCall": Methods.tool_call,
    "hooks/session/update": Methods.update,
    "hooks/session/interrupt": Methods.interrupt,
    "hooks/session/close": Methods.close,
    "hooks/list": Methods.list,
    "hooks/history": Methods.history,
    "hooks/catalog": Methods.catalog,
}


def register(server: Server, runtime: Runtime, person: Person) -> None:
    methods = Methods(server, runtime, person, Client(server))
    for name, method in REQUESTS.items():
        server.feature(name)(checked(method.__annotations__["params"], partial(method, methods)))

    @server.feature("shutdown")
    async def shutdown(_params: None) -> None:
        await runtime.shut_down()


def checked(model: type[P], method: Callable[[P], Awaitable[object]]) -> Callable[[Any], Awaitable[object]]:
    """A pygls handler that refuses bad params with -32602, naming the field."""

    async def handle(params: Any) -> object:
        try:
            valid = model.model_validate({} if params is None else params)
        except ValidationError as error:
            causes = (
                f"{'.'.join(map(str, each['loc'])) or 'params'}: {each['msg']}" for each in error.errors()
            )
            raise JsonRpcInvalidParams("; ".join(causes).replace("Value error, ", "")) from None
        try:
            return dump(await method(valid))
        except InputError as error:
            raise JsonRpcInvalidParams(str(error)) from None

    return handle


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
