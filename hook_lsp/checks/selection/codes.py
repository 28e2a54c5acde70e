"""Matchers and conditions that do not select what was meant."""

from hook_lsp.checks.codes.model import LOG, REFUSE, SETTINGS, Code, one_hook, settings

_PUSH = "Bash(git push *)"
_ABACUS = ".abacusai/config.json"

CODES = (
    Code(
        "dead-matcher",
        "The matcher, or one name in it, selects nothing.",
        "Names are case-sensitive and must be whole: an MCP server's tools are `mcp__server__.*`. "
        "In Gemini CLI they are `mcp_server_.*`, "
        "and a matcher that is not about tools takes one exact value. "
        "Each event compares its matcher with a value of its own. A name that is merely unknown is assumed "
        "to be a tool of yours; if one is reported, list it under `tools` in `.hook-lsp.toml`.",
        settings("PreToolUse", REFUSE, "write"),
        settings("PreToolUse", REFUSE, "Write"),
    ),
    Code(
        "rule-in-matcher",
        "The matcher is a permission rule, a path or an expression.",
        "A matcher sees only the tool's name. To look at the command or the file, give the handler an `if`.",
        settings("PreToolUse", REFUSE, _PUSH),
        settings("PreToolUse", REFUSE, "Bash", if_=_PUSH),
    ),
    Code(
        "invalid-regex",
        "The matcher is not a valid JavaScript regular expression.",
        "A matcher that is not a plain list of names is a regular expression, never a glob. "
        "One that does not compile selects nothing.",
        settings("PostToolUse", LOG, "(Edit|Write"),
        settings("PostToolUse", LOG, "Edit|Write"),
    ),
    Code(
        "empty-alternative",
        "The matcher has an empty alternative, and so selects everything.",
        "In a regular expression, `||` or a `|` at either end matches every name. Claude Code skips the "
        "empty name in a plain list such as `Edit||Write`. Gemini CLI has no such lists.",
        settings("PreToolUse", REFUSE, "^Edit$||^Write$"),
        settings("PreToolUse", REFUSE, "^Edit$|^Write$"),
    ),
    Code(
        "slow-regex",
        "The matcher can backtrack for a very long time.",
        "With one repeat inside another, each further letter of a name that almost matches can double "
        "the time. The names of MCP tools are long enough to stall the agent.",
        settings("PostToolUse", LOG, r"^mcp__(\w+)+_delete$"),
        settings("PostToolUse", LOG, r"^mcp__\w+_delete$"),
    ),
    Code(
        "ignored-matcher",
        "This event has nothing to match.",
        "The host ignores the matcher, so the hooks run every time. To filter, read the event in the hook.",
        settings("UserPromptSubmit", LOG, "deploy"),
        settings("UserPromptSubmit", LOG),
    ),
    Code(
        "unhooked-tool",
        "This host does not run hooks for the tool.",
        "The tool or subagent runs on the vendor's servers, and only a local provider hooks it.",
        {_ABACUS: one_hook("PreToolUse", REFUSE, "WebFetch")},
        {_ABACUS: one_hook("PreToolUse", REFUSE, "Edit")},
    ),
    Code(
        "invalid-if",
        "The `if` is not one permission rule.",
        "It must be `Tool` or `Tool(pattern)`. There is no `&&`, `||`, `!` or list: "
        "for two rules, write two handlers. The host reads anything else as a tool's name, "
        "so the hook never runs.",
        settings("PreToolUse", REFUSE, "Bash", if_="Bash(git push *"),
        settings("PreToolUse", REFUSE, "Bash", if_=_PUSH),
    ),
    Code(
        "dead-if",
        "The `if` can never match, so the hook never runs.",
        "Either the event has no tool call, the matcher excludes the rule's tool, or the rule has a form "
        "that only permissions understand, such as `WebFetch(domain:…)`, `mcp__server` or `*.{ts,js}`.",
        settings("PreToolUse", REFUSE, "Write", if_=_PUSH),
        settings("PreToolUse", REFUSE, "Bash", if_=_PUSH),
    ),
    Code(
        "partial-if",
        "The `if` leaves out a tool that the matcher names.",
        "Unlike a permission rule, an `if` covers one tool: `Edit(*.env)` does not match a Write. "
        "Give each tool a handler.",
        settings("PreToolUse", REFUSE, "Edit|Write", if_="Edit(*.env)"),
        {
            SETTINGS: {
                "hooks": {
                    "PreToolUse": [
                        {
                            "matcher": "Edit|Write",
                            "hooks": [
                                {"type": "command", "command": REFUSE, "if": f"{tool}(*.env)"}
                                for tool in ("Edit", "Write")
                            ],
                        }
                    ]
                }
            }
        },
    ),
)
