#!/bin/sh
# `make demo`. It works on a copy, with an empty home folder, so that no hook of yours is read or run.
set -u
hook_lsp=$1
HOME=$(mktemp -d) || exit 1
trap 'rm -rf "$HOME"' EXIT
cp -R "$(dirname "$0")/project" "$HOME" && cd "$HOME/project" || exit 1
export HOME HOOK_LSP_MANAGED_DIR="$HOME/managed"
unset CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME GEMINI_CLI_HOME HIPMMCODE_CONFIG_DIR HIPMMCODE_HOME

expect() { # the exit code, the command as it is shown, and its arguments
  code=$1
  printf '\n$ hook-lsp %s\n' "$2"
  shift 2
  "$hook_lsp" "$@"
  [ $? -eq "$code" ] || { echo "The demo expected exit $code." >&2; exit 1; }
}

expect 1 check check

printf '\n# The guard against force pushes has no finding, but a test shows a push that it misses.\n'
expect 1 "test --trust" test --trust
expect 0 "add no-force-push" add no-force-push

printf '\n# The other six agents can run the same guard, unchanged.\n'
for host in abacus hipmmcode gemini codex copilot cursor; do
  echo "\$ hook-lsp connect $host --run claude >/dev/null"
  "$hook_lsp" connect "$host" --run claude >/dev/null || exit 1
done
expect 0 "test --trust -k 'No force'" test --trust -k 'No force'
