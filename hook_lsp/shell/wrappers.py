"""Programs that run the rest of their command line, such as `sudo` and `timeout`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple


class _Wrapper(NamedTuple):
    valued: str = ""
    """The options that take the next word as their value."""
    operands: int = 0
    """How many words stand between the options and the command."""


_WRAPPERS = {
    "builtin": _Wrapper(),
    "chrt": _Wrapper(operands=1),
    "command": _Wrapper(),
    "doas": _Wrapper("-u -C"),
    "env": _Wrapper("-u -C --unset --chdir"),
    "exec": _Wrapper("-a"),
    "flock": _Wrapper("-w -E --timeout --conflict-exit-code", 1),
    "ionice": _Wrapper("-c -n --class --classdata"),
    "ltrace": _Wrapper("-e -o -p -s -u"),
    "nice": _Wrapper("-n --adjustment"),
    "noglob": _Wrapper(),
    "nohup": _Wrapper(),
    "nsenter": _Wrapper("-t -S -G --target"),
    "pkexec": _Wrapper("--user"),
    "setsid": _Wrapper(),
    "stdbuf": _Wrapper("-i -o -e --input --output --error"),
    "strace": _Wrapper("-e -o -p -s -u -E -P"),
    "sudo": _Wrapper("-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir"),
    "taskset": _Wrapper(operands=1),
    "time": _Wrapper("-f -o --format --output"),
    "timeout": _Wrapper("-s -k --signal --kill-after", 1),
    "unshare": _Wrapper("-S -G -R -w"),
    "watch": _Wrapper("-n --interval"),
    "xargs": _Wrapper("-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs"),
}


def unwrap(argv: Sequence[str]) -> Sequence[str]:
    """The command that a wrapper runs. Empty where `argv` wraps nothing."""
    name = argv[0].rpartition("/")[2] if argv else ""
    if name not in _WRAPPERS:
        return []
    wrapper, rest = _WRAPPERS[name], list(argv[1:])
    while rest and rest[0].startswith("-"):
        option = rest.pop(0)
        if name == "command" and option in ("-v", "-V"):  # only looks the command up
            return []
        if name == "env" and option in ("-S", "--split-string") and rest:
            rest[:1] = rest[0].split()
        elif _takes_value(option, wrapper):
            del rest[:1]
    del rest[: wrapper.operands]
    while rest and name in ("env", "sudo") and re.match(r"\w+=", rest[0]):
        del rest[0]
    return rest


def layers(argv: Sequence[str]) -> Iterator[Sequence[str]]:
    """`argv`, and then each command inside its wrappers."""
    while argv:
        yield argv
        argv = unwrap(argv)


def _takes_value(option: str, wrapper: _Wrapper) -> bool:
    valued = wrapper.valued.split()
    if option.startswith("--"):
        return option in valued
    # In a cluster such as -Eu, the first letter that takes a value takes the rest.
    first = next((index for index, letter in enumerate(option[1:], 2) if f"-{letter}" in valued), None)
    return first == len(option)
