"""The commands that are about a whole project, not about one open file."""

from functools import partial

import anyio.to_thread

from hook_lsp.base.wire import Json
from hook_lsp.hosts import HOSTS
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.protocol import Server
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.ports import Unattended
from hook_lsp.runtime.runtime import Runtime
from hook_lsp.runtime.trust.assessment import needs_trust
from hook_lsp.runtime.trust.prompt import ask_for_trust
from hook_lsp.runtime.trust.review import review
from hook_lsp.service.methods import workspace_folder
from hook_lsp.service.params import EventParams, WorkspaceParams
from hook_lsp.simulate.firing import manual_session
from hook_lsp.simulate.report import describe_verdict
from hook_lsp.simulate.samples import sample_for, sample_input
from hook_lsp.simulate.tested_samples import first_case


class WorkspaceCommands:
    def __init__(self, server: Server, runtime: Runtime, editor: Editor) -> None:
        self._server, self._runtime, self._editor = server, runtime, editor

    async def sample(self, params: EventParams) -> Json:
        """A sample that the event's first hook selects, so that something runs: its first test, if any."""
        host, project, given = HOSTS[params.host], workspace_folder(params.workspace), params.input or {}
        event, files = host.event(params.event), Configuration(Conversation(host, project)).files.values()
        hooks = [hook for file in files if file for hook in file.hooks if hook.event is event]
        if not hooks:
            return sample_input(host, event, project, given)
        # The user's own hooks get nothing from the project, and a test's variables need consent.
        if not given and all(needs_trust(hook.source) for hook in hooks):
            case = await anyio.to_thread.run_sync(first_case, hooks[0], project)
            given = case.payload.data if case and not case.test.env else given
        return sample_for(hooks[0], project, given)

    async def fire(self, params: EventParams) -> Verdict:
        host, given = HOSTS[params.host], await self.sample(params)
        conversation = Conversation(host, workspace_folder(params.workspace), encoding=self._server.encoding)
        with manual_session(self._runtime, conversation, self._editor, Unattended()) as session:
            verdict = await session.dispatch_and_wait(params.event, given)
        self._editor.report(verdict, describe_verdict(host, host.event(params.event), given, verdict))
        return verdict

    async def trust(self, params: WorkspaceParams) -> bool:
        project = workspace_folder(params.workspace)
        found = await anyio.to_thread.run_sync(partial(review, project, restricted=self._runtime.restricted))
        for problem in found.dropped:
            self._editor.tell("warning", problem)
        for trust in found.pending:
            if not await ask_for_trust(self._editor, trust):
                self._editor.tell("warning", trust.warning)
                return False
            await anyio.to_thread.run_sync(trust.grant)
            self._editor.changed()
        if found.pending:
            self._editor.tell("info", f"Trusted {project}. A change to its hooks will ask again.")
        elif not found.dropped:
            self._editor.tell("info", f"There is nothing new to trust in {project}.")
        return True
