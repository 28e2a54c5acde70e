"""Well-known programs that do their own job, and ignore a hook's event."""

import re
from collections.abc import Sequence

from hook_lsp.base.lazy import Regex
from hook_lsp.shell.wrappers import layers

_TOOLS = Regex(
    # The shell's own
    r"[:\[]+|alias|cd|command|declare|disown|echo|exec|exit|export|false|getopts|hash|kill|let|local|mapfile|popd"
    r"|printf|pushd|pwd|read|readonly|set|shift|shopt|test|trap|true|type|typeset|ulimit|umask|unset|wait"
    # Files, text and the system
    r"|g?awk|base64|basename|bc|cat|chmod|chown|cksum|cmp|column|comm|cp|cut|date|dd|df|diff|dirname|du|env|expr"
    r"|fd|file|find|flock|fold|[ef]?grep|gzip|head|hostname|iconv|id|jq|ln|logger|ls|lsof|md5(?:sum)?|mkdir|mktemp"
    r"|mv|nl|od|paste|pgrep|pkill|printenv|ps|readlink|realpath|rev|rg|rm|rmdir|rsync|sed|seq|sha\d*sum|sleep|sort"
    r"|stat|stty|sync|tac|tail|tar|tee|touch|tput|tr|tree|tty|uname|uniq|uuidgen|wc|which|whoami|xargs|xxd|yq"
    r"|git|gh"
    # Notifications
    r"|afplay|aplay|espeak|ffplay|notify-send|open|osascript|paplay|pbcopy|say|terminal-notifier|tmux|xdg-open"
    # Formatters, linters and test runners
    r"|biome|black|clang-format|dprint|eslint|flake8|gofmt|gofumpt|goimports|golangci-lint|isort|jest|ktlint"
    r"|markdownlint(?:-cli2?)?|mypy|oxlint|php-cs-fixer|phpstan|pint|prettier|pylint|pyright|pytest|rspec|rubocop"
    r"|ruff|rustfmt|shellcheck|shfmt|stylelint|swiftformat|swiftlint|tsc|unittest|vitest|hook[-_]lsp"
)
_SUBCOMMANDS = Regex(
    r"(?:(?:cargo|go|deno|dotnet|dart|mix|terraform) (?:build|check|clippy|fmt|format|lint|test|vet)"
    r"|(?:npm|pnpm|yarn|bun|pip3?|uv|poetry|bundle) (?:audit|ci|install|sync|test)"
    r"|(?:(?:npm|pnpm|yarn|bun) run|pnpm|yarn) (?:build|format|lint|test|type-?check)(?::\S+)?"
    r"|npm (?:ls|outdated|view)|bundle (?:check|show)|pip3? (?:list|show)|docker (?:images|info|ps|version)"
    r"|cmake|ctest"
    r"|curl(?!.*(?:[@<]-|\s-\s|\s-$|-\w*[TK]|--(?:config|upload-file)|/dev/stdin))"
    r"|(?:source|\.) \S*(?:/activate|\.env)|\S+ --version|python[\d.]* -V)(?: .*)?",
    re.DOTALL,
)
_RUNNER = Regex(
    r"(?:npx|bunx|uvx|(?:pnpm|yarn|npm|bundle) (?:exec|dlx)|(?:uv|poetry|pipenv|pipx) run|pnpm|yarn"
    r"|python[\d.]*(?: -\w)*? -m)(?: -\S*)* "
)
_INSTALLED = Regex(r"(?s).*/\.?s?bin/")


def is_plain_tool(argv: Sequence[str]) -> bool:
    """Also behind a wrapper such as `timeout`, or a runner such as `npx`."""
    program, *arguments = [*layers(argv)][-1]
    line = " ".join([_INSTALLED.sub("", program), *arguments])
    while True:
        if _TOOLS.fullmatch(re.split(r"[ @]", line)[0]) or _SUBCOMMANDS.fullmatch(line):
            return True
        if not (runner := _RUNNER.match(line)):
            return False
        line = line[runner.end() :]
