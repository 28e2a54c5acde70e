#!/bin/sh
# `make demo`. It works on a copy, with an empty home folder, so that no hook of yours is read or run.
set -u
hook_lsp=$1
HOME=$(mktemp -d) || exit 1
trap 'rm -rf "$HOME"' EXIT
cp -R "$(dirname "$0")/project" "$HOME" && cd "$HOME/project" || exit 1
export HOME HOOK_LSP_MANAGED_DIR="$HOME/managed"
unset CLAUDE_CONFIG_DIR

expect() { # the exit code, the command as it is shown, and its arguments
  code=$1
  printf '\n$ hook-lsp %s\n' "$2"
  shift 2
  "$hook_lsp" "$@"
  [ $? -eq "$code" ] || { echo "The demo expected exit $code." >&2; exit 1; }
}

expect 1 check check
expect 2 "run PreToolUse --trust --command 'cd app && git push --force'" \
  run PreToolUse --host claude --trust --command 'cd app && git push --force'

printf '\n# That guard looks sound, and it blocked the call. A test finds the force push that it misses.\n'
expect 1 "test --trust" test --trust
expect 0 "add no-force-push" add no-force-push
expect 0 "test --trust" test --trust
