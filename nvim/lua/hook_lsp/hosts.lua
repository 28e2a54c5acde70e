--- Generated from the host tables by `make schemas`.
---@alias hook_lsp.Host 'abacus'|'claude'|'hipmmcode'|'gemini'
return {
  folders = {
    '.abacusai',
    '.claude',
    '.gemini',
    '.hipmmcode',
  },
  root_variables = {
    'CLAUDE_CONFIG_DIR',
    'HIPMMCODE_CONFIG_DIR',
    'HIPMMCODE_HOME',
    'HOOK_LSP_MANAGED_DIR',
  },
  markers = {
    '.abacusai/config.json',
    '.claude-plugin',
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.gemini/settings.json',
    '.hipmmcode/settings.json',
    '.hook-lsp.toml',
    'gemini-extension.json',
  },
  manifests = {
    '.claude-plugin',
    'gemini-extension.json',
  },
  anywhere = {
    '**/.abacusai/config.json',
    '**/.claude/settings.json',
    '**/.claude/settings.local.json',
    '**/.gemini/settings.json',
    '**/.hipmmcode/settings.json',
    '**/GeminiCli/settings.json',
    '**/GeminiCli/system-defaults.json',
    '**/gemini-cli/settings.json',
    '**/gemini-cli/system-defaults.json',
    '**/hooks/hooks.json',
    '**/managed-settings.d/*.json',
    '**/managed-settings.json',
  },
  in_config_folder = {
    '**/SKILL.md',
    '**/agents/**/*.md',
    '**/commands/*.md',
    '*.json',
    'hooks/*.json',
  },
  in_plugin = {
    '**/SKILL.md',
    '**/agents/**/*.md',
    '**/commands/*.md',
  },
  languages = {
    'json',
    'jsonc',
    'markdown',
  },
  script_languages = {
    'sh',
    'bash',
    'zsh',
    'python',
    'javascript',
    'typescript',
  },
}
