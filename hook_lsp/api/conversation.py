"""The methods that an agent calls during a conversation."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar

from hook_lsp.api.errors import ConversationError
from hook_lsp.api.routes import Route
from hook_lsp.api.values import AnyPath, as_json, path_list, typed
from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import camel
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.permissions.actions import ActionName, ToolCall
from hook_lsp.runtime.permissions.authorize import Authorization
from hook_lsp.service.messages import Opened, Updated

T = TypeVar("T")


class Conversation:
    """Comes from `open_conversation`. Calls from several tasks may overlap."""

    def __init__(self, route: Route, opened: Opened) -> None:
        self._route = route
        self.id: str = opened.session_id
        self.warnings: list[str] = opened.warnings
        """The warnings about the hook files, as they were at the start."""
        self.permission_mode: str = opened.permission_mode
        """The mode that it started in."""

    async def dispatch(self, event: str, input: Mapping[str, Any] | None = None) -> Verdict:
        """Runs the hooks of an event. `input` has the event's own fields."""
        return await self._call(Verdict, "hooks/dispatch", event=event, input=input)

    async def authorize(
        self,
        tool_name: str,
        tool_input: Mapping[str, Any],
        *,
        tool_use_id: str | None = None,
        requires_confirmation: bool = False,
        auto_decision: Literal["allow", "refuse"] | None = None,
    ) -> Authorization:
        """Asks the hooks, the rules and the user. Only if it is `allowed`, run its `tool_input`."""
        return await self._call(
            Authorization,
            "hooks/authorize",
            tool_name=tool_name,
            tool_input=tool_input,
            tool_use_id=tool_use_id,
            requires_confirmation=requires_confirmation,
            auto_decision=auto_decision,
        )

    async def describe(self, action: ActionName, arguments: Mapping[str, Any]) -> ToolCall:
        """One of your own actions, as the tool call that hooks and rules are written for."""
        return await self._call(ToolCall, "hooks/toolCall", action=action, arguments=arguments)

    async def update(
        self,
        *,
        permission_mode: str | None = None,
        cwd: AnyPath | None = None,
        attach: Iterable[AnyPath] = (),
        detach: Iterable[AnyPath] = (),
    ) -> list[str]:
        """Changes the mode, the folder, or the plugins, skills and subagents. Returns the new warnings."""
        updated = await self._call(
            Updated,
            "hooks/session/update",
            permission_mode=permission_mode,
            cwd=cwd,
            attach=path_list(attach),
            detach=path_list(detach),
        )
        return updated.warnings

    async def interrupt(self) -> None:
        """Stops the turn's hooks and withdraws its prompts. No call that was waiting is allowed."""
        await self._call(type(None), "hooks/session/interrupt")

    async def _call(self, kind: type[T], method: str, **params: object) -> T:
        return await call(self._route, kind, method, session_id=self.id, **params)


async def call(route: Route, kind: type[T], method: str, **params: object) -> T:
    given = {camel(name): value for name, value in params.items()}
    try:
        result: T = typed(kind, await route(method, as_json(given)))
    except InputError as error:
        raise ConversationError(str(error)) from None
    except Exception as error:  # as a server would answer it
        if wrong_answer := _own_error(error):
            raise wrong_answer from None
        raise ConversationError(f"{type(error).__name__}: {error}") from error
    return result


def _own_error(error: BaseException) -> ConversationError | None:
    """Finds the API's own error, which the runtime's task groups may have wrapped."""
    if isinstance(error, BaseExceptionGroup):
        return next(filter(None, map(_own_error, error.exceptions)), None)
    return error if isinstance(error, ConversationError) else None
