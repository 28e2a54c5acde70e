"""Refuses a shell command that would force-push. From `hook-lsp add no-force-push`."""

import json
import re
import sys
from itertools import dropwhile

# These take their arguments as text. Any other may be a wrapper, such as sudo or xargs, that runs them.
PRINTERS = {"echo", "printf", "grep", "egrep", "rg", "man", "which", "gh", "git commit", "git grep"}
BEFORE_PROGRAM = re.compile(r"\w+=|([|!{]|if|then|elif|else|while|until|do)$")
# These take a whole command line as an argument or on stdin. The last two are git's own.
RUNNERS = {"sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd", "eval", "ssh", "su"}
RUNNERS |= {"watch", "flock", "foreach", "rebase"}
GIT_OPTIONS_WITH_VALUE = {"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}
PUSH_OPTIONS_WITH_VALUE = {"-o", "--push-option", "--repo", "--receive-pack", "--exec"}
# Git takes any abbreviation of a long option, and a plus forces one refspec.
FORCE = re.compile(r"--force$|--force-w|--m|-[^-o]*f|\+.")

IN_QUOTES = re.compile(
    r'(?P<escape>\\[$`"\\\n])|(?P<open>\$\(|`)|(?P<quote>")|(?P<text>(?:[^$`"\\]|\\\w)+|.)'
)
TOKEN = re.compile(
    r"""(?P<escape>\\[\s\S]) | (?P<open>[$<>]?\(|`) | (?P<quote>\$?")
    | '(?P<literal>[^']*)' | \$'(?P<ansi>(?:\\.|[^'\\])*)'
    | (?P<comment>(?<![^\s;&|(])\#.*)
    | (?P<heredoc><<-?[ \t]*(?P<mark>['"\\]?)(?P<delimiter>(?<=['"])[^'"\n]+|[\w.-]+)['"]?)
    | (?P<space>[ \t\r]+|<<<) | (?P<redirect>(?:\d*|&)[<>]+[&|]?) | (?P<end>[;&|)\n])
    | (?P<text>[\w./=-]+|.)""",
    re.VERBOSE,
)


def split(line, commands, at=0, closer=None, quoted=False):
    """Adds each simple command up to `closer` to `commands`, as a list of words. Gives where it stopped."""
    words, word, heredocs, is_target, is_document = [], None, [], False, quoted
    while at < len(line):
        token = (IN_QUOTES if quoted else TOKEN).match(line, at)
        kind, text, at = token.lastgroup, token[token.lastgroup], token.end()
        if text == closer and kind in ("open", "end"):
            break
        if kind == "open":
            at = split(line, commands, at, "`" if text == "`" else ")")
            word = (word or "") + ("git" if commands[-1][-1:] == ["git"] else "?")  # $(which git)
        elif kind == "quote":
            quoted, word = is_document or not quoted, word or ""
        elif kind in ("text", "literal", "ansi", "escape"):
            word = word if token[0] == "\\\n" else (word or "") + (text[1] if kind == "escape" else text)
        else:
            if word is not None:
                words += [] if is_target else [word]
                word, is_target = None, False
            is_target = is_target or kind == "redirect"
            if kind == "heredoc":
                heredocs.append((token["delimiter"], not token["mark"], words))
            if kind == "end":
                commands.append(words)
                words = ["|"] if text == "|" and "||" not in line[at - 2 : at + 1] else []
            while text == "\n" and heredocs:
                at = read_heredoc(line, commands, at, *heredocs.pop(0))
    commands.append(words if word is None or is_target or is_document else [*words, word])
    return at


def read_heredoc(line, commands, at, delimiter, expands, words):
    """The text becomes one more word of its command. Gives where it ends."""
    end = re.compile(rf"^\t*{re.escape(delimiter)}(?=\)|\r?$)", re.MULTILINE).search(line, at)
    if not end:
        return at
    words.append(line[at : end.start()])
    if expands:
        split(words[-1], commands, quoted=True)
    return end.end()


def program(word):
    return re.sub(r"\.exe$", "", word.replace("\\", "/").rpartition("/")[2])


def only_mentions(words):
    rest = [program(each) for each in dropwhile(BEFORE_PROGRAM.match, words)]
    return " ".join(rest[:1]) in PRINTERS or " ".join(rest[:2]) in PRINTERS


def is_forced_push(words):
    """For a simple command, in which git may come after variables, keywords and wrappers."""
    rest, in_git = iter(words), False
    for word in rest:
        if in_git and word == "push":
            break
        if in_git and word in GIT_OPTIONS_WITH_VALUE:
            next(rest, None)
        in_git = program(word) == "git" or (in_git and word.startswith("-"))
    for word in rest:
        if word in PUSH_OPTIONS_WITH_VALUE:
            next(rest, None)
        elif FORCE.match(word):
            return True
    return False


def force_pushes(line, variables):
    commands, previous = [], []
    split(line, commands)
    for command in filter(None, commands):
        words = []
        for word in command:
            name, equals, value = word.partition("=")
            if equals and name.isidentifier():
                variables[name] = value
            known = re.fullmatch(r"\$\{?(\w+)\}?", word)
            words += variables.get(known[1], word).split() if known else [word]
        if not only_mentions(words):
            runner = next((index for index, word in enumerate(words) if program(word) in RUNNERS), None)
            lines = [] if runner is None else words[runner + 1 :] + (previous if command[0] == "|" else [])
            if is_forced_push(words) or any(force_pushes(each, variables) for each in lines if " " in each):
                return True
        previous = words
    return False


def refuse(event, reason):
    is_copilot = "toolName" in event
    if is_copilot:  # it takes the reason only from here
        print(json.dumps({"permissionDecision": "deny", "permissionDecisionReason": reason}))
    print(reason, file=sys.stderr)
    sys.exit(2)


try:
    event = json.load(sys.stdin.buffer)
    tool, call = event.get("toolName") or event.get("tool_name"), event.get("toolArgs") or event["tool_input"]
    # A Monitor call may follow a socket, and then has no command.
    is_empty = tool == "Monitor" and "command" not in call
    refuses = not is_empty and force_pushes(call["command"] + "\n", {})
except Exception as error:
    print(f"Refused, as no-force-push could not read the call: {error!r}", file=sys.stderr)
    sys.exit(2)
if refuses:
    refuse(event, "Do not force-push. Push a new commit, or ask the user to do it.")
