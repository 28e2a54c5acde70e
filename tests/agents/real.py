"""Private copies of real agents, which `make agents` installs, and the bare environment that each gets."""

from pathlib import Path

from tests.tools import missing, needs, why_unusable

MODULES = Path(__file__).with_name("node_modules")
_NODE = "Node.js 22 or newer"


def claude_code():
    """The command that starts Claude Code. Each platform's binary is a package of its own."""
    program = _installed("@anthropic-ai/claude-code-*/claude")
    if problem := why_unusable(program):
        missing(f"{problem}: remove {MODULES} and run `make agents`")
    return [program]


def claude_agent_acp():
    return [_node(), _installed(".bin/claude-agent-acp")]


def gemini_cli():
    return [_node(), _installed(".bin/gemini")]


def acp_schema():
    return Path(_installed("@agentclientprotocol/sdk/schema/v1/schema.json"))


def claude_environment(box, model):
    """For Claude Code and claude-agent-acp, with a `MockModel`."""
    return {
        **box.env,
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": model.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def gemini_environment(box, model):
    """For Gemini CLI, with a `MockModel`. It also writes the settings that keep Gemini off the network."""
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    box.write("home/.gemini/settings.json", settings)
    return {**box.env, "GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": model.url}


def _installed(pattern):
    found = sorted(MODULES.glob(pattern))
    if not found:
        missing(f"{pattern} is not installed: run `make agents`, with {_NODE}")
    return str(found[0])


def _node():
    return needs("node", _NODE, at_least=(22,))
