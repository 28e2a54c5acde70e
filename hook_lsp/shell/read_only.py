"""The commands that a host runs with no question, as recorded from Claude Code.

A list of options holds those that were seen to pass. One that ends in `=` takes a value.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

_ANY_OPTIONS = """
    basename cal cat cd cmp column comm cut df diff dirname du echo expand expr false fmt fold free groups
    head hexdump id locale ls nl nproc numfmt od paste pr readlink realpath rev seq sleep stat strings tac
    tail tr true tsort type uname unexpand uptime wc which
"""
_SEARCH = """
    -e= -A= -B= -C= -m= -F -H -L -a -c -h -i -l -n -o -q -v -w --color --count --files-with-matches
    --fixed-strings --ignore-case --line-number --only-matching
"""
_GREP = f"""{_SEARCH}
    -f= -E -G -I -P -R -U -Z -b -r -s -x -z --after-context= --before-context= --binary-files= --context=
    --exclude= --exclude-dir= --extended-regexp --files-without-match --include= --invert-match
    --line-buffered --max-count= --no-filename --null --perl-regexp --quiet --recursive --with-filename
    --word-regexp
"""
_CHANGES = "-p --color --diff-filter= --name-only --name-status --no-color --numstat --shortstat --stat"
_COMMITS = """
    -n= --after= --all --author= --before= --branches --date= --decorate --first-parent --format= --graph
    --grep= --max-count= --merges --no-decorate --no-merges --oneline --pretty= --relative-date --remotes
    --reverse --since= --skip= --tags --until=
"""
_REFS = "-l --contains= --list --merged --no-merged --points-at= --sort="
_OPTIONS = {
    **dict.fromkeys(("grep", "egrep", "fgrep"), _GREP),
    **dict.fromkeys(("md5sum", "sha1sum", "sha256sum"), "-b -c -t"),
    "base64": "-d -w= --decode",
    "date": "-d= -u -I -R",
    "fd": "-e= -t= -d= -H -I -i",
    "file": "-b -i -L --mime --mime-type",
    "help": "",
    "hostname": "-f -s -i -I",
    "jq": "-r -c -e -n -s -S -j --raw-output",
    "lsof": "-i -n -P -t -p=",
    "man": "",
    "netstat": "-a -l -n -p -t -u",
    "pgrep": "-a -f -l -x",
    "printf": "",
    "ps": "-A -e -f -p= -u=",
    "rg": f"""{_SEARCH}
        -g= -t= -T= -S -u --glob= --hidden --json --max-depth= --no-heading --no-ignore --smart-case --type=
    """,
    "sort": "-k= -t= -V -f -h -n -r -u -z --reverse --unique",
    "ss": "-a -l -n -p -t -u",
    "test": "-d -e -f -n -r -s -w -x -z -L",
    "tput": "",
    "tree": "-I= -L= -a -d -f",
    "git blame": "-L= -e -w --porcelain",
    "git branch": f"{_REFS} -a -r -v --all --no-color --remotes --show-current --verbose",
    "git cat-file": "-e -p -s -t",
    "git config --get": "",
    "git describe": "--abbrev= --always --dirty --exact-match --long --tags",
    "git diff": f"""{_CHANGES}
        -G= -O= -S= -C -M -R -s -u --binary --cached --check --color-words --dirstat --exit-code
        --ignore-all-space --ignore-space-change --minimal --no-ext-diff --no-index --no-renames --quiet
        --staged --summary --word-diff
    """,
    "git for-each-ref": "--count= --sort=",
    "git grep": "-e= -A= -B= -C= -E -F -c -i -l -n -v -w --cached",
    "git log": f"""{_CHANGES} {_COMMITS}
        -G= -S= --abbrev-commit --cherry-pick --committer= --date-order --follow --left-right --no-walk
        --patch --source --topo-order
    """,
    "git ls-files": """
        -c -d -m -o -s -z --cached --deleted --error-unmatch --exclude-standard --ignored --modified
        --others --stage
    """,
    "git ls-remote": "--heads --tags",
    "git merge-base": "--is-ancestor",
    "git reflog": _COMMITS,
    "git remote": "-v --verbose",
    "git rev-list": f"{_COMMITS} --count",
    "git rev-parse": """
        --abbrev-ref --git-common-dir --git-dir --is-inside-work-tree --short= --show-prefix --show-toplevel
        --symbolic-full-name --verify
    """,
    "git shortlog": "-e -n -s --all --no-merges --since= --until=",
    "git show": f"{_CHANGES} -s --date= --format= --no-patch --oneline --pretty= --quiet --word-diff",
    "git stash list": _COMMITS,
    "git stash show": _CHANGES,
    "git status": """
        -b -s -v --branch --ignored --long --no-renames --porcelain --short --untracked-files= --verbose
    """,
    "git tag": _REFS,
    "git worktree list": "-v --porcelain",
}
_OPERANDS = {
    "date": r"(\+.*)?",
    "git ls-remote": "",
    "git reflog": r"(?!expire|delete|exists).*",
    "git remote": "",
    "hostname": "",
    "ps": r"(?![a-z]*e).*",  # that shows the environment
}
_WHOLE = re.compile(
    r"arch|history|ifconfig|ip addr|pwd|whoami|node (-v|--version)|python3? --version|uniq( -\S+)*"
    r"|docker (ps|images|logs|inspect)( .*)?|xargs (echo|grep|head|printf|tail|wc)( .*)?"
)
_OTHER_VALUES = {"awk": "-F= -v= -f=", "cut": "-d= -f= -c=", "jq": "-f=", "sed": "-e= -f="}
_PRINTS_LINES = re.compile(r"(\d+(,\d+)?)?p(;(\d+(,\d+)?)?p)*")
_SUBSTITUTES = re.compile(r"s(/(\\.|[^/\\])*){2}/[gpiI\d]*")


class Arguments(NamedTuple):
    name: str
    """The program, with its subcommand where that has options of its own."""
    options: list[tuple[str, str | None]]
    operands: list[str]


def read_arguments(argv: Sequence[str]) -> Arguments:
    size = next((size for size in (3, 2) if " ".join(argv[:size]) in _OPTIONS and len(argv) >= size), 1)
    found, words = Arguments(" ".join(argv[:size]), [], []), iter(argv[size:])
    known = f"{_OPTIONS.get(found.name, '')} {_OTHER_VALUES.get(found.name, '')}".split()
    for word in words:
        name, equals, value = word.partition("=")
        if word == "--":
            found.operands.extend(words)
        elif word == "-" or not word.startswith("-"):
            found.operands.append(word)
        else:
            found.options.append(
                (name, value if equals else next(words, "") if f"{name}=" in known else None)
            )
    return found


def is_read_only(argv: Sequence[str], *, has_glob: bool) -> bool:
    """Where options matter, a glob rules the command out: a file could be named like one."""
    text, found = " ".join(argv), read_arguments(argv)
    if found.name not in ("echo", "find") and re.search(r"\$|\{[^{}]*(,|\.\.)", text):
        return False
    if found.name in _ANY_OPTIONS.split() or _WHOLE.fullmatch(text):
        return True
    if has_glob and not found.name.endswith("grep"):
        return False
    if found.name == "find":
        return True
    if found.name == "sed":
        return sed_only_prints(argv) or (sed_substitutes(argv) and len(argv) == 2 + ("-E" in argv))
    if found.name not in _OPTIONS or (found.name == "jq" and re.search(r"\benv\b", text)):
        return False
    names = [name for name, _ in found.options]
    if (
        found.name in ("git branch", "git tag")
        and found.operands
        and not {"-l", "--list", "--merged"} & {*names}
    ):
        return False  # it would make one
    operands = re.fullmatch(_OPERANDS.get(found.name, ".*"), " ".join(found.operands), re.DOTALL)
    return bool(operands) and all(_is_listed(found.name, *option) for option in found.options)


def sed_only_prints(argv: Sequence[str]) -> bool:
    _, options, operands = read_arguments(argv)
    return options == [("-n", None)] and bool(operands and _PRINTS_LINES.fullmatch(operands[0]))


def sed_substitutes(argv: Sequence[str]) -> bool:
    _, options, operands = read_arguments(argv)
    is_plain = all(name in ("-E", "-i") for name, _ in options)
    return is_plain and bool(operands and _SUBSTITUTES.fullmatch(operands[0]))


def _is_listed(command: str, option: str, value: str | None) -> bool:
    known = _OPTIONS[command].split()
    if f"{option}=" in known:
        return bool(value)
    if option in known:
        return value is None or (option == "--color" and not command.startswith("git "))
    if re.fullmatch(r"-\d+", option):
        return command.startswith("git ")
    if command.endswith(("grep", "rg")) and re.fullmatch(r"-[ABCm]\d+", option):
        return True
    return not option.startswith("--") and all(f"-{letter}" in known for letter in option[1:])
