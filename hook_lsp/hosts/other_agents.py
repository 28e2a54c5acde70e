"""The hook files of agents that hook-lsp has no tables for."""

FILES = {
    ".windsurf/hooks.json": "Windsurf",
}
"""The agent's name, by the end of the path."""
LIKELY_FILES = (".*/hooks.json", ".*/settings.json", "hooks/hooks.json", "hooks/*/hooks.json")
"""Where most agents keep their hooks."""
MANIFEST = "plugin.json"
MANIFEST_FOLDER = ".*-plugin"
MANIFESTS = (MANIFEST, ".github/plugin", ".plugin")
"""Where Copilot and the agents that follow it look for a plugin's manifest."""
