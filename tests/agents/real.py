"""Private copies of real agents, which `make agents` installs, and the bare environment that each gets."""

import subprocess
from pathlib import Path

import pytest

from tests.support import IN_CI, needs

MODULES = Path(__file__).with_name("node_modules")
_NODE = "Node.js 22 or newer"


def claude_code():
    """The command that starts Claude Code. Each platform's binary is a package of its own."""
    return [_installed("@anthropic-ai/claude-code-*/claude")]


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
        _missing(f"{pattern} is not installed: run `make agents`, with {_NODE}")
    return str(found[0])


def _node():
    node = needs("node", _NODE)
    version = subprocess.run([node, "--version"], capture_output=True, text=True, check=True).stdout.strip()
    if int(version.removeprefix("v").split(".")[0]) < 22:
        _missing(f"node is {version}: install {_NODE}")
    return node


def _missing(advice):
    (pytest.fail if IN_CI else pytest.skip)(advice)
