"""A pytest-lsp client on a real server process, as both the editor and the agent."""

import asyncio
import inspect
import json
from contextlib import asynccontextmanager

from lsprotocol import converters, types
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, JsonRPCResponseMessage
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities
from pytest_lsp.client import register_lsp_features
from pytest_lsp.protocol import LanguageClientProtocol

from tests.support import COMMAND, eventually


class _Protocol(LanguageClientProtocol):
    def structure_message(self, data):
        """Leaves the params of hooks/* as plain JSON."""
        if str(data.get("method")).startswith("hooks/") and "jsonrpc" in data:
            return JsonRPCRequestMessage(**data) if "id" in data else JsonRPCNotification(**data)
        if "result" in data and "jsonrpc" in data and not self._result_types.get(data.get("id")):
            return JsonRPCResponseMessage(**data)
        return super().structure_message(data)


def _converter():
    """lsprotocol would take any code action that has a command for a bare command."""

    def action(data, _):
        return converter.structure(data, types.CodeAction if "kind" in data else types.Command)

    converter = converters.get_converter()
    converter.register_structure_hook(types.Command | types.CodeAction, action)
    return converter


class Editor(LanguageClient):
    def __init__(self):
        super().__init__(protocol_cls=_Protocol, converter_factory=_converter)
        register_lsp_features(self)
        self.questions, self.notices, self.evaluations = [], [], []
        self.answers = []
        """For each prompt in turn: a button, None to dismiss it, or a future. After the last, None."""
        self.evaluation = None
        self.versions, self.checked = {}, {}

        @self.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
        async def ask(params):
            self.questions.append(params)
            answer = self.answers.pop(0) if self.answers else None
            answer = await answer if inspect.isawaitable(answer) else answer
            return answer and types.MessageActionItem(answer)

        @self.feature("hooks/permission")
        async def permit(params):
            return (item := await ask(params)) and item.title

        @self.feature("hooks/evaluate")
        def evaluate(params):
            self.evaluations.append(params)
            return self.evaluation

        self.refreshes, self.registrations, self.edits = [], [], []
        self.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: self.registrations.append(params))
        for method in (types.WORKSPACE_INLAY_HINT_REFRESH, types.WORKSPACE_CODE_LENS_REFRESH):
            self.feature(method)(lambda _params, method=method: self.refreshes.append(method))

        @self.feature(types.WORKSPACE_APPLY_EDIT)
        def apply_edit(params):
            self.edits.append(params.edit)
            return types.ApplyWorkspaceEditResult(True)

        for method in ("hooks/didStart", "hooks/didFinish", "hooks/rewake", "hooks/didChange"):
            self.feature(method)(lambda params, method=method: self.notices.append((method, params)))

        def published(params):
            self.diagnostics[params.uri] = params.diagnostics
            if params.version is not None:  # a closed file has none
                self.checked[params.uri] = params.version

        self.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = published

    async def _server_exit(self):
        """pygls would set an exception on the task of a prompt that is still open, which fails."""
        await self._server.wait()
        waiting = self.protocol._request_futures
        for key in [key for key, each in waiting.items() if isinstance(each, asyncio.Task)]:
            del waiting[key]
        await super()._server_exit()

    @property
    def process(self):
        return self._server

    @property
    def shown(self):
        return [each.message for each in self.messages]

    def noticed(self, method):
        return [params for name, params in self.notices if name == method]

    async def call(self, method, **params):
        return await asyncio.wait_for(self.protocol.send_request_async(method, params), 60)

    async def conversation(self, host="abacus", **params):
        opened = await self.call(
            "hooks/session/open", host=host, workspace=self.box.project.as_uri(), **params
        )
        return Conversation(self, opened["sessionId"], opened["warnings"])

    def type(self, name, text, language="json"):
        """Opens the file or changes it, without saving."""
        uri = (self.box.root / name).as_uri()
        text = text if isinstance(text, str) else json.dumps(text, indent=2)
        self.versions[uri] = version = self.versions.get(uri, 0) + 1
        if version == 1:
            self.text_document_did_open(
                types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, language, 1, text))
            )
        else:
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    types.VersionedTextDocumentIdentifier(version, uri), [change]
                )
            )
        return types.TextDocumentIdentifier(uri)

    def close(self, document):
        self.text_document_did_close(types.DidCloseTextDocumentParams(document))
        del self.versions[document.uri]
        self.checked.pop(document.uri, None)

    async def diagnose(self, name, text):
        uri = self.type(name, text).uri
        await eventually(lambda: self.checked.get(uri) == self.versions[uri])
        return list(self.diagnostics[uri])

    def save(self, name, content):
        """Writes the file, and has it open."""
        return self.type(name, self.box.write(name, content).read_bytes().decode())

    def codes(self, document):
        return [each.code for each in self.diagnostics.get(document.uri, ())]

    async def actions(self, document, where, only=None, trigger=None):
        context = types.CodeActionContext([], only, trigger)
        return await self.text_document_code_action_async(types.CodeActionParams(document, where, context))

    async def lenses(self, document, title="Run"):
        found = await self.text_document_code_lens_async(types.CodeLensParams(document))
        return [each.command for each in found if each.command.title == title]

    async def hints(self, document):
        whole = types.Range(types.Position(0, 0), types.Position(10_000, 0))
        return await self.text_document_inlay_hint_async(types.InlayHintParams(document, whole))

    async def execute(self, command, **more):
        params = types.ExecuteCommandParams(command.command, [command.arguments[0] | more])
        return await asyncio.wait_for(self.workspace_execute_command_async(params), 60)


def edited(text, edit, encoding="utf-16"):
    """`text` after a workspace edit, worked out without the server's own line index."""
    [changes] = edit.changes.values() if edit.changes else [each.edits for each in edit.document_changes]
    for change in sorted(changes, key=lambda each: each.range.start)[::-1]:
        start, end = (offset(text, at, encoding) for at in (change.range.start, change.range.end))
        text = text[:start] + change.new_text + text[end:]
    return text


def offset(text, position, encoding="utf-16"):
    codec, unit = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}[encoding]
    *above, line = text.split("\n")[: position.line + 1]
    before = line.encode(codec)[: position.character * unit].decode(codec)
    return sum(len(each) + 1 for each in above) + len(before)


class Conversation:
    def __init__(self, editor, session_id, warnings):
        self.editor, self.id, self.warnings = editor, session_id, warnings

    async def call(self, method, **params):
        return await self.editor.call(f"hooks/{method}", sessionId=self.id, **params)

    async def dispatch(self, event, given=None):
        return await self.call("dispatch", event=event, input=given or {})

    async def authorize(self, tool="Bash", arguments=None, **params):
        arguments = {"command": arguments or "touch x"} if not isinstance(arguments, dict) else arguments
        return await self.call("authorize", toolName=tool, toolInput=arguments, **params)


@asynccontextmanager
async def start_editor(box, capabilities=None, env=None, flags=(), program=COMMAND, **params):
    config = ClientServerConfig([*program, "serve", "--stdio", *flags], Editor, {**box.env, **(env or {})})
    editor = await config.start()
    editor.box = box
    capabilities = capabilities or client_capabilities("visual-studio-code")
    try:
        initialize = types.InitializeParams(capabilities, root_uri=box.project.as_uri(), **params)
        editor.announced = (await editor.initialize_session(initialize)).capabilities
        yield editor
    finally:
        if editor.process.returncode is None:
            editor.process.terminate()
        await editor.process.wait()
        await editor.stop()
