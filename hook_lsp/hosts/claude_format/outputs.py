"""The fields of the JSON that a hook prints."""

from collections.abc import Collection, Iterable, Mapping

from hook_lsp.base.shapes import (
    ANY,
    BOOLEAN,
    OBJECT,
    STRING,
    STRINGS,
    Field,
    Shape,
    list_of,
    one_of,
    record,
    tagged,
)
from hook_lsp.model.event import Event, EventKind
from hook_lsp.model.output import Effect
from hook_lsp.model.permissions import MODES

SPECIFIC, TAG = "hookSpecificOutput", "hookEventName"

COMMON = (
    Field("continue", BOOLEAN, "`false` ends the turn.", default=True, role=Effect.CONTINUE),
    Field("stopReason", STRING, "Tells the user why `continue` is `false`.", role=Effect.STOP_REASON),
    Field("systemMessage", STRING, "A note for the user. The model does not get it.", role=Effect.MESSAGE),
    Field(
        "decision",
        one_of(block="Blocks, as exit 2 does.", approve="The older spelling of `allow`, before a tool call."),
        "`block` blocks the action, on events that can be blocked.",
        role=Effect.DECISION,
    ),
    Field("reason", STRING, "Goes with `decision`.", role=Effect.REASON),
    Field("suppressOutput", BOOLEAN, "Accepted, and changes nothing."),
)

CONTEXT = Field("additionalContext", STRING, "Text for the model.", role=Effect.CONTEXT)
SESSION_TITLE = Field("sessionTitle", STRING, "A new name for the conversation.", role=Effect.TITLE)
RETRY = Field("retry", BOOLEAN, "Tells the model that it may try the call again.", role=Effect.RETRY)
UPDATED_INPUT = Field("updatedInput", OBJECT, "Replaces the whole input of the call.", role=Effect.INPUT)
UPDATED_OUTPUT = (
    Field("updatedToolOutput", ANY, "Replaces the result that the model reads.", role=Effect.RESULT),
    Field(
        "updatedMCPToolOutput",
        ANY,
        "Replaces the result of an MCP tool, and of no other.",
        role=Effect.MCP_RESULT,
    ),
)
PERMISSION = (
    Field(
        "permissionDecision",
        one_of(
            allow="Goes ahead without a prompt, unless a rule says otherwise.",
            deny="Blocks.",
            ask="Leaves it to the user, in every mode.",
            defer="Pauses a headless run so that its caller can answer.",
        ),
        "The hook's answer.",
        role=Effect.DECISION,
        terms={"allow": "allow", "deny": "block", "ask": "ask", "defer": "defer"},
    ),
    Field(
        "permissionDecisionReason",
        STRING,
        "The model reads it after `deny`, the user after `ask`.",
        role=Effect.REASON,
    ),
)

_DESTINATION = Field(
    "destination",
    one_of(
        session="Until the conversation ends.",
        localSettings="The project's personal settings file.",
        projectSettings="The project's shared settings file.",
        userSettings="The user's own settings file.",
        cliArg="As if given on the command line: until the conversation ends.",
    ),
    "Where the change is kept.",
    required=True,
)
_RULE = record(
    Field("toolName", STRING, "The tool that the rule is about.", required=True),
    Field("ruleContent", STRING, "The text in the rule's parentheses."),
)
_RULES = (
    Field("rules", list_of(_RULE), "The rules.", required=True),
    Field(
        "behavior",
        one_of(allow="Calls go ahead.", deny="Calls are refused.", ask="Calls need an answer."),
        "Which list of rules changes.",
        required=True,
    ),
    _DESTINATION,
)
_DIRECTORIES = (Field("directories", STRINGS, "The folders.", required=True), _DESTINATION)
_MODE = Shape(("string",), {**MODES.choices, "manual": "Another name for `default`."})
_UPDATE = tagged(
    Field(
        "type",
        one_of(
            addRules="Adds rules to a list.",
            replaceRules="Replaces a list of rules.",
            removeRules="Takes rules out of a list.",
            setMode="Changes the permission mode.",
            addDirectories="Adds working folders.",
            removeDirectories="Takes working folders away.",
        ),
        "The kind of change.",
        required=True,
    ),
    {
        "addRules": _RULES,
        "replaceRules": _RULES,
        "removeRules": _RULES,
        "setMode": (Field("mode", _MODE, "The new mode.", required=True), _DESTINATION),
        "addDirectories": _DIRECTORIES,
        "removeDirectories": _DIRECTORIES,
    },
)
PROMPT_ANSWER = Field(
    "decision",
    tagged(
        Field(
            "behavior",
            one_of(allow="Grants it.", deny="Refuses it."),
            "The answer.",
            required=True,
            role=Effect.DECISION,
            terms={"allow": "allow", "deny": "block"},
        ),
        {
            "allow": (
                UPDATED_INPUT,
                Field(
                    "updatedPermissions",
                    list_of(_UPDATE),
                    "Changes to the rules, mode or folders.",
                    role=Effect.PERMISSIONS,
                ),
            ),
            "deny": (
                Field("message", STRING, "Tells the model why.", role=Effect.REASON),
                Field("interrupt", BOOLEAN, "Also ends the turn.", role=Effect.INTERRUPT),
            ),
        },
    ),
    "Answers the prompt in the user's place: `behavior` is `allow` or `deny`.",
    required=True,
)


def complete(
    events: Iterable[Event],
    inputs: tuple[Field, ...],
    outputs: tuple[Field, ...],
    own_answer: Collection[str] = (),
) -> list[Event]:
    """The events with a host's common fields. A top-level block does nothing on those in `own_answer`."""

    def shape(event: Event) -> Shape:
        blocks = (
            event.block and event.kind is not EventKind.PERMISSION_REQUEST and event.name not in own_answer
        )
        allows = any("allow" in each.terms for each in event.outputs)
        terms: Mapping[str, str] = {"approve": "allow" if allows else "none"}
        terms = {**terms, "block": "block"} if blocks else terms
        common = (each.but(terms=terms) if each.role is Effect.DECISION else each for each in outputs)
        name = Shape(("string",), {event.name: event.doc})
        tag = Field(TAG, name, "The name of the event that fired.", required=True, role=Effect.EVENT)
        own = (
            each if each.role or each.shape.fields else each.but(role=Effect.EXTRA) for each in event.outputs
        )
        return record(*common, Field(SPECIFIC, record(tag, *own), "The event's own fields."))

    return [each.but(common_inputs=inputs, output_shape=shape(each)) for each in events]
