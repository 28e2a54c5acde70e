// Generated from the host tables by `make schemas`.
// prettier-ignore
export const HOSTS = {
  "folders": [
    ".abacusai",
    ".claude",
    ".gemini",
    ".hipmmcode"
  ],
  "rootVariables": [
    "CLAUDE_CONFIG_DIR",
    "HIPMMCODE_CONFIG_DIR",
    "HIPMMCODE_HOME",
    "HOOK_LSP_MANAGED_DIR"
  ],
  "homeVariables": [
    "GEMINI_CLI_HOME"
  ],
  "userFiles": [
    "config.json",
    "settings.json"
  ],
  "markers": [
    ".abacusai/config.json",
    ".claude-plugin",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".gemini/settings.json",
    ".hipmmcode/settings.json",
    ".hook-lsp.toml",
    "gemini-extension.json",
    "hook-tests.toml"
  ],
  "ownFiles": [
    ".hook-lsp.toml",
    "hook-tests.toml"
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
    "**/.gemini/settings.json",
    "**/.hipmmcode/settings.json",
    "**/GeminiCli/settings.json",
    "**/GeminiCli/system-defaults.json",
    "**/gemini-cli/settings.json",
    "**/gemini-cli/system-defaults.json",
    "**/hooks/hooks.json",
    "**/managed-settings.d/*.json",
    "**/managed-settings.json"
  ],
  "inConfigFolder": [
    "**/SKILL.md",
    "**/agents/**/*.md",
    "**/commands/**/*.md",
    "*.json",
    "hooks/*.json"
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
