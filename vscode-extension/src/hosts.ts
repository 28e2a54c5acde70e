// Generated from the host tables by `make schemas`.
// prettier-ignore
export const HOSTS = {
  "folders": [
    ".abacusai",
    ".claude",
    ".codex",
    ".copilot",
    ".cursor",
    ".gemini",
    ".hipmmcode"
  ],
  "rootVariables": [
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "HIPMMCODE_CONFIG_DIR",
    "HIPMMCODE_HOME",
    "HOOK_LSP_MANAGED_DIR"
  ],
  "homeVariables": [
    "GEMINI_CLI_HOME"
  ],
  "userFiles": [
    "config.json",
    "config.toml",
    "hooks.json",
    "hooks/hook-lsp.json",
    "settings.json"
  ],
  "markers": [
    ".abacusai/config.json",
    ".claude-plugin",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".cursor/hooks.json",
    ".gemini/settings.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".github/hooks",
    ".hipmmcode/settings.json",
    ".hook-lsp.toml",
    "gemini-extension.json",
    "hook-tests.toml"
  ],
  "ownFiles": [
    ".hook-lsp.toml",
    "hook-tests.toml"
  ],
  "tomlFiles": [
    "config.toml",
    "requirements.toml"
  ],
  "hookFolders": [
    ".abacusai",
    ".claude",
    ".codex",
    ".cursor",
    ".gemini",
    ".github/copilot",
    ".github/hooks",
    ".hipmmcode"
  ],
  "manifests": [
    ".claude-plugin",
    "gemini-extension.json"
  ],
  "anywhere": [
    "**/.abacusai/config.json",
    "**/.claude-plugin/marketplace.json",
    "**/.claude-plugin/plugin.json",
    "**/.claude/settings.json",
    "**/.claude/settings.local.json",
    "**/.codex/config.toml",
    "**/.codex/hooks.json",
    "**/.cursor/hooks.json",
    "**/.gemini/settings.json",
    "**/.github/copilot/settings.json",
    "**/.github/copilot/settings.local.json",
    "**/.github/hooks/**/*.json",
    "**/.hipmmcode/settings.json",
    "**/Codex/config.toml",
    "**/Codex/requirements.toml",
    "**/Copilot/policy.d/*.json",
    "**/Cursor/hooks.json",
    "**/GeminiCli/settings.json",
    "**/GeminiCli/system-defaults.json",
    "**/codex/config.toml",
    "**/codex/requirements.toml",
    "**/cursor/hooks.json",
    "**/gemini-cli/settings.json",
    "**/gemini-cli/system-defaults.json",
    "**/github-copilot/policy.d/*.json",
    "**/hooks/hooks.json",
    "**/managed-settings.d/*.json",
    "**/managed-settings.json"
  ],
  "inConfigFolder": [
    "**/SKILL.md",
    "**/agents/**/*.md",
    "**/commands/**/*.md",
    "*.json",
    "config.toml",
    "hooks/**/*.json",
    "hooks/*.json",
    "managed-settings.d/*.json",
    "policy.d/*.json",
    "requirements.toml"
  ],
  "inPlugin": [
    "**/*.json",
    "**/SKILL.md",
    "**/agents/**/*.md",
    "**/commands/**/*.md"
  ],
  "languages": [
    "json",
    "jsonc",
    "markdown",
    "skill",
    "chatagent"
  ],
  "scriptLanguages": [
    "shellscript",
    "python",
    "javascript",
    "typescript"
  ]
};
