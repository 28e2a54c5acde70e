"""What an editor's own views need beside `hooks/list` and `hooks/history`. No agent's socket reaches it."""

from typing import Any

from hook_lsp.base.files import Snapshot
from hook_lsp.base.wire import dump
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.protocol import Server
from hook_lsp.runtime.runtime import Runtime


class Views:
    def __init__(self, server: Server, runtime: Runtime, editor: Editor) -> None:
        self._server, self._runtime, self._editor = server, runtime, editor

        @server.feature("hookLsp/running")
        def running(_params: Any) -> object:
            return {"running": dump(runtime.history.running)}

        @server.feature("hookLsp/stopRun")
        def stop(params: Any) -> bool:
            return runtime.history.stop(str(params.get("id"))) if isinstance(params, dict) else False

    def poll(self) -> None:
        """Tells the editor once a file has changed that a listing was made from, in the workspace or not."""
        if self._server.client_declares("ui") and not self._runtime.listed.is_current:
            self._runtime.listed = Snapshot(())
            self._editor.changed()
