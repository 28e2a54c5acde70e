"""The fields of the JSON that a hook prints."""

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
from hook_lsp.hosts.claude_format.inputs import MODES

COMMON = (
    Field("continue", BOOLEAN, "`false` ends the turn.", default=True),
    Field("stopReason", STRING, "Tells the person why `continue` is `false`."),
    Field("systemMessage", STRING, "A note for the person. The model does not get it."),
    Field(
        "decision",
        one_of(block="Blocks, as exit 2 does.", approve="The older spelling of `allow`, before a tool call."),
        "`block` says no, on events that can be blocked.",
    ),
    Field("reason", STRING, "Goes with `decision`."),
    Field("suppressOutput", BOOLEAN, "Accepted, and changes nothing."),
)

CONTEXT = Field("additionalContext", STRING, "Text for the model.")
SESSION_TITLE = Field("sessionTitle", STRING, "A new name for the conversation.")
RETRY = Field("retry", BOOLEAN, "Tells the model that it may try the call again.")
UPDATED_INPUT = Field("updatedInput", OBJECT, "Replaces the whole input of the call.")
UPDATED_OUTPUT = (
    Field("updatedToolOutput", ANY, "Replaces the result that the model reads."),
    Field("updatedMCPToolOutput", ANY, "Replaces the result of an MCP tool, and of no other."),
)
PERMISSION = (
    Field(
        "permissionDecision",
        one_of(
            allow="Goes ahead without a prompt, unless a rule says otherwise.",
            deny="Blocks.",
            ask="Leaves it to the person, in every mode.",
            defer="Pauses a headless run so that its caller can answer.",
        ),
        "The hook's answer.",
    ),
    Field("permissionDecisionReason", STRING, "The model reads it after `deny`, the person after `ask`."),
)

_DESTINATION = Field(
    "destination",
    one_of(
        session="Until the conversation ends.",
        localSettings="The project's personal settings file.",
        projectSettings="The project's shared settings file.",
        userSettings="The person's own settings file.",
        cliArg="As if given on the command line: until the conversation ends.",
    ),
    "Where the change is kept.",
    required=True,
)
_RULE = record(
    Field("toolName", STRING, "The tool that the rule is about.", required=True),
    Field("ruleContent", STRING, "What stands in the rule's parentheses."),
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
        Field("behavior", one_of(allow="Grants it.", deny="Refuses it."), "The answer.", required=True),
        {
            "allow": (
                UPDATED_INPUT,
                Field("updatedPermissions", list_of(_UPDATE), "Changes to the rules, mode or folders."),
            ),
            "deny": (
                Field("message", STRING, "Tells the model why."),
                Field("interrupt", BOOLEAN, "Also ends the turn."),
            ),
        },
    ),
    "Answers the prompt in the person's place: `behavior` is `allow` or `deny`.",
    required=True,
)
