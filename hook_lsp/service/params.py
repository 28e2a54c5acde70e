"""The params of the hooks/* methods and of the server's commands."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, WithJsonSchema

from hook_lsp.base.errors import InputError
from hook_lsp.base.json_limits import broken_limit
from hook_lsp.base.text import listed, quoted, shorten
from hook_lsp.base.wire import Json, camel
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.evaluated import EvaluatedType
from hook_lsp.model.permissions import MODES
from hook_lsp.runtime.permissions.actions import ActionName

WIRE = ConfigDict(alias_generator=camel, strict=True, use_attribute_docstrings=True)


def _choice(*names: str) -> tuple[Any, Any]:
    def check(value: str) -> str:
        if value not in names:
            raise ValueError(f"must be {listed(names)}, not {quoted(value)}")
        return value

    return AfterValidator(check), WithJsonSchema({"enum": list(names)})


def _inheritable(env: dict[str, str]) -> dict[str, str]:
    """Rejects an environment that no process can be given: no hook would start, and a guard
    would fail open.
    """
    for name, value in env.items():
        if "=" in name or re.search("[\0\ud800-\udc7f\udd00-\udfff]", name + value):
            raise ValueError(f"no process can have this {quoted(name)} in its environment")
    return env


Environment = Annotated[dict[str, str], AfterValidator(_inheritable)]
HostName = Annotated[str, *_choice(*HOSTS)]
Mode = Annotated[str, *_choice(*MODES.choices)]
Text = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")]


class Params(BaseModel):
    model_config = ConfigDict(**WIRE, defer_build=True)


class OpenParams(Params):
    host: HostName
    workspace: Text
    """The project folder, as a file URI."""
    session_id: Text | None = None
    settings: list[Text] | None = None
    """More settings files, as `--settings` names them."""
    permission_mode: Mode | None = None
    transcript_path: Text | None = None
    provider: Literal["local", "hosted"] | None = None
    safe_mode: bool | None = None
    idle_seconds: Annotated[float, Field(ge=0)] | None = None
    """How long after a turn `idle_prompt` fires. 60 if absent."""
    evaluates: list[EvaluatedType] | None = None
    """The handler types that the agent answers `hooks/evaluate` for."""
    env: Environment | None = None
    """The environment that hooks inherit. The server's own if absent."""


class SessionParams(Params):
    session_id: str


class DispatchParams(SessionParams):
    event: str
    input: Json | None = None
    """The event's own snake_case fields."""


class AuthorizeParams(SessionParams):
    tool_name: Text
    tool_input: Json
    tool_use_id: str | None = None
    requires_confirmation: bool | None = None
    """The tool's MCP server wants the user to confirm each call."""
    auto_decision: Literal["allow", "refuse"] | None = None
    """From the agent's own classifier, in auto mode."""


class UpdateParams(SessionParams):
    permission_mode: Mode | None = None
    cwd: Text | None = None
    attach: list[Text] | None = None
    """Plugin folders, skill files and subagent files."""
    detach: list[Text] | None = None


class ToolCallParams(SessionParams):
    action: ActionName
    arguments: Json


class QueryParams(Params):
    workspace: Text | None = None
    host: HostName | None = None
    session_id: str | None = None


class HistoryParams(QueryParams):
    recorded: bool | None = None
    """Also give the runs that the real agents have recorded."""


class RelayParams(Params):
    host: HostName | None = None
    """The agent that started the relay. Told from `env` if absent."""
    run: HostName | None = None
    """The host whose hooks are to run too."""
    input: Json
    """What the agent wrote to the relay's stdin."""
    env: Environment
    """The relay's environment."""
    untrusted: Literal["warn", "block"] = "warn"
    """What becomes of a call whose guards are not trusted yet."""


class FixParams(Params):
    uri: str
    fix: str


class HookParams(Params):
    uri: str
    hook: str


class RunParams(HookParams):
    input: Json | None = None


class WorkspaceParams(Params):
    workspace: Text


class RecipeParams(WorkspaceParams):
    host: HostName
    recipe: str


class EventParams(WorkspaceParams):
    host: HostName
    event: str
    input: Json | None = None


def params_for(method: Callable[..., object], params: Any) -> Params:
    """Validates the params with the model that `method` declares for them."""
    model: type[Params] = method.__annotations__["params"]
    for name, value in params.items() if isinstance(params, dict) else ():
        if cause := broken_limit(value):
            raise InputError(f"{shorten(name)}: {cause}.")
    try:
        return model.model_validate({} if params is None else params)
    except ValidationError as error:
        causes = (f"{'.'.join(map(str, each['loc'])) or 'params'}: {each['msg']}" for each in error.errors())
        raise InputError("; ".join(causes).replace("Value error, ", "")) from None
