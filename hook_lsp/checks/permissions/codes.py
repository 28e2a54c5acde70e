"""The allow, ask and deny rules."""

from hook_lsp.checks.codes.model import SETTINGS, Code, Files
from hook_lsp.checks.permissions import DEAD_RULE_CODES as DEAD_RULE_CODES


def _rules(**lists: list[str]) -> Files:
    return {SETTINGS: {"permissions": lists}}


CODES = (
    Code(
        "invalid-rule",
        "The entry is not one permission rule.",
        "A rule is `Tool` or `Tool(pattern)`, one to an entry. The host ignores any other entry, "
        "and keeps the rest of the file. It also ignores a form that the tool does not take, such as "
        "a WebFetch rule without `domain:`, or an allow rule with a wildcard for a built-in tool.",
        _rules(deny=["Bash(git push *"]),
        _rules(deny=["Bash(git push *)"]),
    ),
    Code(
        "unknown-tool",
        "The rule names a tool that the host does not have.",
        "Names are case-sensitive. An MCP server is `mcp__server`, and one of its tools is "
        "`mcp__server__tool`. If the tool is real, list it under `tools` in `.hook-lsp.toml`.",
        _rules(deny=["Raed(secrets/**)"]),
        _rules(deny=["Read(secrets/**)"]),
    ),
    Code(
        "unconsulted-rule",
        "The host never looks at a path rule for this tool.",
        "Claude Code checks a file against `Read(path)` and `Edit(path)` rules alone. They cover the other "
        "file tools too, so `Write(path)` is written `Edit(path)`, and `Grep(path)` is written `Read(path)`.",
        _rules(deny=["Write(migrations/**)"]),
        _rules(deny=["Edit(migrations/**)"]),
    ),
    Code(
        "dead-pattern",
        "The rule's pattern misses what it is meant for.",
        "A pattern has no alternatives, braces, variables or regular expressions. `:*` counts only at the "
        "end of a command. A path with one leading slash starts at the project, or beside the user's "
        "settings file; an absolute path has two.",
        _rules(deny=["Read(/etc/ssl/private/**)"]),
        _rules(deny=["Read(//etc/ssl/private/**)"]),
    ),
    Code(
        "narrow-rule",
        "The rule stops a program only when it has no arguments.",
        "A command without a wildcard must be the whole command. `sudo *` matches `sudo` alone too.",
        _rules(deny=["Bash(sudo)"]),
        _rules(deny=["Bash(sudo *)"]),
    ),
    Code(
        "shadowed-rule",
        "A deny or ask rule matches all that this allow rule does.",
        "Deny and ask rules come first, from whichever file and however narrow the allow rule is. "
        "To make an exception, narrow the other rule. For a path, follow it with one that starts with `!`.",
        _rules(allow=["Read(.env.example)"], deny=["Read(.env*)"]),
        _rules(deny=["Read(.env*)", "Read(!.env.example)"]),
    ),
    Code(
        "unread-permissions",
        "Permissions are under a key that the host does not read.",
        "The lists are `allow`, `ask` and `deny`, inside `permissions`. "
        "The host says nothing about a key that it does not know.",
        _rules(denny=["Read(.env)"]),
        _rules(deny=["Read(.env)"]),
    ),
)
