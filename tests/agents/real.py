"""Private copies of real agents, which `make agents` installs, and the bare environment that each gets."""

from pathlib import Path

from tests.tools import missing, needs, why_unusable
from tools.recording import claude, codex, copilot, gemini
from tools.recording.agent import MODULES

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


def codex_cli():
    return [_installed(codex.PROGRAM)]


def copilot_cli():
    return [_installed(copilot.PROGRAM)]


def acp_schema():
    return Path(_installed("@agentclientprotocol/sdk/schema/v1/schema.json"))


def claude_environment(box, model):
    """For Claude Code and claude-agent-acp, with a `MockModel`."""
    return box.env | claude.environment(model)


def gemini_environment(box, model):
    """For Gemini CLI, with a `MockModel`. It also writes the settings that keep Gemini off the network."""
    box.write("home/.gemini/settings.json", gemini.SETTINGS)
    return box.env | gemini.environment(model, box.home)


def _installed(pattern):
    found = sorted(MODULES.glob(pattern))
    if not found:
        missing(f"{pattern} is not installed: run `make agents`, with {_NODE}")
    return str(found[0])


def _node():
    return needs("node", _NODE, at_least=(22,))
