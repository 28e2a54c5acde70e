"""What LSP 3.17 asks of a server, and what it lets a client leave out."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types

from hook_lsp.lsp.protocol import Server
from hook_lsp.rpc.framing import Frames
from tests.client import start_editor
from tests.lsp.test_protocol import EXIT, START, converse, frame, request
from tests.samples import RICH
from tests.support import ABACUS_USER, CLAUDE, eventually, hooks, script

BARE = types.ClientCapabilities()
EVERYWHERE = types.Range(types.Position(0, 0), types.Position(99, 0))


def notification(method, params=None):
    return frame({"jsonrpc": "2.0", "method": method, "params": params})


def codes(replies):
    return {each["id"]: each.get("error", {}).get("code") for each in replies if "id" in each}


def test_initialize_counts_once():
    _, replies = converse(START + request(1, "initialize", {"capabilities": {}}))
    assert codes(replies) == {"start": None, 1: -32600}


def test_a_notification_is_no_request_and_a_request_no_notification():
    _, replies = converse(
        START
        + request(1, "$/setTrace", {"value": "off"})
        + request(2, "$/cancelRequest", {"id": 1})
        + request(3, "$/unheardOf")
        + notification("$/unheardOf")
        + notification("shutdown")
        + request(4, "hooks/history")
    )
    assert codes(replies) == {"start": None, 1: -32601, 2: -32601, 3: -32601, 4: None}


def test_shutdown_counts_from_its_request_and_not_from_its_answer():
    code, replies = converse(START + request(1, "shutdown") + request(2, "hooks/history") + EXIT)
    assert (code, codes(replies)[2]) == (0, -32600)


def test_an_unexpected_response_does_not_answer_the_client_s_own_request():
    stray = frame({"jsonrpc": "2.0", "id": 1, "result": "stray"})
    _, replies = converse(START + request(1, "hooks/history") + stray)
    assert replies[1]["result"] == {"runs": [], "skips": []}


def test_values_from_a_later_version_of_the_protocol_do_no_harm(box):
    later = {
        "hover": {"contentFormat": ["html", "plaintext"]},
        "documentSymbol": {"symbolKind": {"valueSet": [1, 99]}},
        "publishDiagnostics": {"tagSupport": {"valueSet": [7]}},
    }
    document = {"uri": (box.root / CLAUDE).as_uri()}
    opened = {**document, "languageId": "json", "version": 1, "text": '{"hooks": {"Stop": []}}'}
    at = {"textDocument": document, "position": {"line": 0, "character": 13}}
    _, replies = converse(
        request(0, "initialize", {"capabilities": {"textDocument": later}, "trace": "compact"})
        + notification("textDocument/didOpen", {"textDocument": opened})
        + request(1, "textDocument/completion", {**at, "context": {"triggerKind": 9}})
    )
    assert codes(replies) == {0: None, 1: None}


@pytest.mark.parametrize("can_be_seen", [True, False])
async def test_it_exits_with_the_editor_s_process_if_it_can_see_that(box, can_be_seen):
    box.write(ABACUS_USER, hooks("SessionEnd", "echo ended >> ran"))
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        if not can_be_seen:
            parent.communicate(b"\n")
        flags = [f"--clientProcessId={parent.pid}"]
        async with start_editor(box, flags=flags, process_id=parent.pid) as editor:
            await (await editor.conversation()).dispatch("SessionStart", {"source": "startup"})
            if can_be_seen:
                parent.communicate(b"\n")
                await eventually(lambda: editor.process.returncode is not None)
            assert (editor.process.returncode, box.ran()) == ((1, ["ended"]) if can_be_seen else (None, []))


async def test_workspace_folders_are_decoded_once_and_may_all_go(box):
    odd = box.root / "a%41 #?"
    folder = types.WorkspaceFolder(odd.as_uri(), "odd")
    async with start_editor(box, workspace_folders=[folder]) as editor:
        assert (await editor.call("hooks/socket"))["folders"] == [str(odd)]
        change = types.WorkspaceFoldersChangeEvent([], [folder])
        editor.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(change))
        assert (await editor.call("hooks/socket"))["folders"] == []


async def test_a_client_that_declares_nothing_gets_only_the_first_version_s_forms(box):
    box.write("project/guard.sh", script("#!/bin/sh\nread answer </dev/tty\n"))
    async with start_editor(box, BARE) as editor:
        assert editor.announced.code_action_provider is True
        [found] = await editor.diagnose(CLAUDE, hooks("Stop", '"$CLAUDE_PROJECT_DIR"/guard.sh'))
        assert found.related_information is None
        assert f"\n{box.project / 'guard.sh'}:2: " in found.message

        document = editor.type(CLAUDE, '{"hooks": {"Stopp": []}}')
        items = await editor.text_document_completion_async(
            types.CompletionParams(document, types.Position(0, 13))
        )
        symbols = await editor.text_document_document_symbol_async(types.DocumentSymbolParams(document))
        assert {each.kind for each in items.items} == {types.CompletionItemKind.Value}
        assert [each.kind for each in symbols] == [types.SymbolKind.Property]
        assert not await editor.actions(document, EVERYWHERE)  # it could apply no edit


async def test_hover_is_plain_text_for_a_client_that_asks_for_that(box):
    hover = types.HoverClientCapabilities(content_format=[types.MarkupKind.PlainText])
    capabilities = types.ClientCapabilities(text_document=types.TextDocumentClientCapabilities(hover=hover))
    async with start_editor(box, capabilities) as editor:
        at = types.HoverParams(editor.type(CLAUDE, '{"hooks": {"Stop": []}}'), types.Position(0, 13))
        assert (await editor.text_document_hover_async(at)).contents.kind == types.MarkupKind.PlainText


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_completions_keep_to_the_cursor_s_line_and_their_edits_apart(editor, newline):
    lines = json.dumps(RICH, indent=2).split("\n")
    document, seen = editor.type(CLAUDE, newline.join(lines)), 0
    for at in (types.Position(n, c) for n, line in enumerate(lines) for c in (0, len(line[:-2]), len(line))):
        for item in (await editor.text_document_completion_async(types.CompletionParams(document, at))).items:
            start, end = item.text_edit.range.start, item.text_edit.range.end
            assert start <= at <= end and start.line == end.line
            for other in item.additional_text_edits or ():
                assert other.range.start != start and (other.range.end <= start or end <= other.range.start)
            if "\n" in item.text_edit.new_text:  # or the editor would indent it a second time
                assert item.insert_text_format == types.InsertTextFormat.Snippet
            seen += 1
    assert seen > 100


async def test_a_file_that_the_editor_cannot_open_is_named(box, editor):
    editor.protocol.fm.features[types.WINDOW_SHOW_DOCUMENT] = lambda _params: types.ShowDocumentResult(False)
    [lens] = await editor.lenses(editor.save(CLAUDE, hooks("Stop", "true")), "Edit sample")
    await editor.execute(lens)
    assert editor.shown[-1].startswith("To review: ")


async def test_nothing_is_kept_of_a_notification(box):
    server, document = Server(), {"uri": "file:///a", "languageId": "json", "version": 1, "text": ""}
    for message in Frames().feed(START + notification("textDocument/didOpen", {"textDocument": document})):
        server.protocol.receive(message)
    assert server.workspace.text_documents
    assert not server.protocol._request_futures
