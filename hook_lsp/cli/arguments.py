"""Every subcommand's options."""

import argparse
import sys
from collections.abc import Callable
from typing import NamedTuple, NoReturn

from hook_lsp import __version__
from hook_lsp.hosts import HOSTS


class _Parser(argparse.ArgumentParser):
    failure = 2
    """The exit code for "could not do it"."""

    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        self.exit(self.failure, f"{self.prog}: {message}\n")


class _Command(NamedTuple):
    summary: str
    add_options: Callable[[_Parser], None]
    module: str | None = None
    epilog: str | None = None
    failure: int = _Parser.failure


def build_parser(first_word: str) -> argparse.ArgumentParser:
    """If the command line starts with a subcommand, the parser has no other: each takes time to build."""
    parser = _Parser(prog="hook-lsp", description="Checks and runs the hooks of coding agents.")
    parser.add_argument("--version", action="version", version=f"hook-lsp {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        summary, add_options, module, epilog, failure = _COMMANDS[name]
        # An abbreviation that works today would break when a later release adds an option.
        sub = commands.add_parser(name, help=summary, description=summary, epilog=epilog, allow_abbrev=False)
        sub.set_defaults(module=module or name, parser=sub)
        sub.failure = failure
        add_options(sub)
    return parser


def _serve(parser: _Parser) -> None:
    parser.add_argument("--stdio", action="store_true", help="use stdin and stdout (the default)")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)  # LSP's initialize says the same
    parser.add_argument("--restricted", action="store_true", help="run no project's hooks, even trusted ones")


def _explain(parser: _Parser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="such as dead-matcher (default: list them)")


def _list(parser: _Parser) -> None:
    _conversation(parser, "every host")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def _replay(parser: _Parser) -> None:
    _recorded(parser)
    parser.add_argument("--trust", action="store_true", help="trust the project's files for this run only")


def _trust(parser: _Parser) -> None:
    parser.add_argument("project", nargs="?", default=".", metavar="DIR")
    answer = parser.add_mutually_exclusive_group()
    answer.add_argument("--yes", action="store_true", help="do not ask")
    answer.add_argument("--revoke", action="store_true", help="revoke the trust")


def _add(parser: _Parser) -> None:
    parser.add_argument(
        "recipe", nargs="?", metavar="RECIPE", help="such as no-force-push (default: list them)"
    )
    parser.add_argument(
        "--host", action="append", default=[], choices=HOSTS, help="default: every host with files here"
    )
    parser.add_argument("--project", metavar="DIR", help="default: the nearest at or above this folder")
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and write nothing")


def _relay(parser: _Parser) -> None:
    parser.add_argument("--host", choices=HOSTS, help="the agent that calls it (default: by the environment)")
    parser.add_argument("--run", choices=HOSTS, help="also run this host's hooks")
    parser.add_argument("--event", metavar="NAME", help="the event, where the agent's JSON does not name it")
    parser.add_argument(
        "--untrusted",
        choices=("warn", "block"),
        help="what to do with a call whose guards are not trusted yet (default: warn, if the agent can)",
    )
    parser.add_argument("--socket", metavar="PATH", help="use this server, and block tool calls without it")


def _acp(parser: _Parser) -> None:
    parser.add_argument("--host", choices=HOSTS, required=True, help="whose hooks and permissions apply")
    parser.add_argument("agent", nargs="+", metavar="AGENT", help="the agent's own command, after --")


def _check(parser: _Parser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, or folders to search (default: this folder, or its project)",
    )
    parser.add_argument(
        "--host", choices=HOSTS, help="read the files as this host's (default: by their path)"
    )
    parser.add_argument("--user", action="store_true", help="check your own files and installed plugins")
    parser.add_argument(
        "--tracked", action="store_true", help="check only the files in git's index, as for a commit"
    )
    parser.add_argument("--strict", action="store_true", help="exit 1 on a warning too")
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes, and report what is left")
    parser.add_argument(
        "--add-ignores", action="store_true", help="write an [[ignore]] for each current finding"
    )
    parser.add_argument("--format", choices=("text", "json", "github", "sarif"), default="text")


def _test(parser: _Parser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="FILE", help="test files, or folders to search (default: this folder)"
    )
    parser.add_argument(
        "--host",
        choices=HOSTS,
        action="append",
        default=[],
        help="default: every host that the project has files for",
    )
    parser.add_argument("--project", metavar="DIR", help="whose hooks to test (default: the test file's)")
    parser.add_argument(
        "--trust", action="store_true", help="trust the project and its tests for this run only"
    )
    parser.add_argument("--personal", action="store_true", help="also load your user and local files")
    parser.add_argument(
        "--plugin", action="append", default=[], metavar="DIR", help="also load the plugin in this folder"
    )
    parser.add_argument("--vary", action="store_true", help="try each blocked call again in other forms")
    parser.add_argument(
        "-k", dest="keyword", metavar="TEXT", help="only the tests whose name or subject contains this text"
    )
    parser.add_argument("--format", choices=("text", "json", "junit", "github"), default="text")


def _import(parser: _Parser) -> None:
    parser.add_argument("--from", dest="source", choices=HOSTS, required=True)
    parser.add_argument("--to", dest="target", choices=HOSTS, required=True)
    parser.add_argument("--project", default=".", metavar="DIR")
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--user", action="store_true", help="your hooks for every project, not the project's")
    scope.add_argument("--local", action="store_true", help="your personal hooks for this project")
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and write nothing")


def _connect(parser: _Parser) -> None:
    parser.add_argument("host", choices=HOSTS, help="the agent that you run in a terminal")
    parser.add_argument("--project", default=".", metavar="DIR")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--user", action="store_true", help="in every project, not just this one")
    where.add_argument("--shared", action="store_true", help="for the team: entries that you can commit")
    parser.add_argument("--run", choices=HOSTS, help="also run this other host's hooks")
    parser.add_argument("--remove", action="store_true", help="remove the relay")
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and write nothing")


def _recorded(parser: _Parser) -> None:
    parser.add_argument("--since", metavar="AGE", help="such as 12h, 2d or a date (default: no limit)")
    parser.add_argument("--host", choices=HOSTS, help="default: every host")
    parser.add_argument("--project", metavar="DIR", help="default: this folder, or its project")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def _conversation(parser: _Parser, default_host: str) -> None:
    parser.add_argument("--host", choices=HOSTS, help=f"default: {default_host}")
    parser.add_argument("--project", default=".", metavar="DIR")
    parser.add_argument(
        "--settings", action="append", default=[], metavar="FILE", help="one more settings file"
    )
    parser.add_argument(
        "--plugin", action="append", default=[], metavar="DIR", help="also load the plugin in this folder"
    )
    parser.add_argument("--trust", action="store_true", help="trust the project's files for this run only")
    parser.add_argument("--safe-mode", action="store_true", help="as the host's safe mode: hooks are off")


def _run(parser: _Parser) -> None:
    parser.add_argument("event", metavar="EVENT", help="the host's name for the event")
    _conversation(parser, "the only host with hooks here")
    parser.add_argument(
        "--provider", choices=("local", "hosted"), default="local", help="where the agent runs"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="say what would run, and why the rest would not"
    )
    parser.add_argument("--format", choices=("text", "json", "stream-json"), default="text")
    parser.add_argument(
        "--save-test", action="store_true", help="add this run to hook-tests.toml, expecting what happened"
    )
    event = parser.add_argument_group("the event", "Omitted fields get sample values.")
    event.add_argument("--input", metavar="FILE|-", help="a JSON object of the event's own fields")
    event.add_argument("--tool", metavar="NAME", help="the tool that is called")
    event.add_argument("--command", metavar="LINE", help="the command that the tool runs")
    event.add_argument("--file", metavar="PATH", help="the file that the tool works on")
    event.add_argument("--prompt", metavar="TEXT", help="what the user sent")
    event.add_argument("--match", metavar="VALUE", help="whatever this event's matchers are compared with")


_COMMANDS = {
    "serve": _Command("Run the language server and hook runtime.", _serve),
    "check": _Command(
        "Find the mistakes in hook files.", _check, epilog="Exits 1 on an error, 2 if it could not check."
    ),
    "explain": _Command("Say what a finding means, with an example.", _explain),
    "run": _Command(
        "Fire one event and print the verdict.",
        _run,
        epilog="Exits 0 to go ahead, 2 if blocked, 1 if it could not run.",
        failure=1,
    ),
    "test": _Command(
        "Run the tests in hook-tests.toml: the hooks run, and the calls do not.",
        _test,
        module="testing",
        epilog="Exits 0 if all pass, 1 if one fails, 2 if it could not run.",
    ),
    "list": _Command("Show the active hooks, and why any is skipped.", _list, module="listing"),
    "history": _Command("Show what the hooks did in the real agent, from its transcripts.", _recorded),
    "replay": _Command(
        "Replay past conversations' tool calls against the current guards and rules. No call runs.",
        _replay,
        epilog="Exits 0 whatever would change, 2 if it could not run.",
    ),
    "trust": _Command("Show a project's hooks and permissions, and record that you trust them.", _trust),
    "add": _Command("Add a ready-made hook to a project, with its script and its tests.", _add),
    "import": _Command(
        "Copy one host's hooks to another, and say what will not carry over.", _import, module="importing"
    ),
    "connect": _Command("Connect an agent to your editor, or to another agent's hooks.", _connect),
    "relay": _Command(
        "As a hook of an agent: show its notifications and permission prompts in your editor.",
        _relay,
        epilog="`hook-lsp connect` adds it to an agent's settings.",
        failure=1,  # 2 would block
    ),
    "acp": _Command("Give hooks to an ACP agent: start it behind a proxy, from your editor.", _acp),
}
