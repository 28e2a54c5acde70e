"""`run --format stream-json`: a line when each hook starts and ends, in the form that Abacus.AI prints."""

import json

from hook_lsp.base.wire import Json
from hook_lsp.hosts.abacus.stream import finished_line, started_line
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Run
from hook_lsp.runtime.conversation import new_id
from hook_lsp.runtime.ports import Unattended


class StreamingAgent(Unattended):
    def __init__(self, host: Host) -> None:
        self._host = host

    def started(self, session_id: str, event: str, run: Run, payload: Json) -> None:
        _print(started_line(session_id, run, Payload(self._host.events[event], payload)))

    def finished(self, session_id: str, event: str, run: Run, payload: Json) -> None:
        _print(finished_line(session_id, run, Payload(self._host.events[event], payload)))


def _print(line: Json) -> None:
    print(json.dumps(line | {"uuid": new_id()}), flush=True)
