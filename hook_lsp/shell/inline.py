"""Shell text that a command is given to run."""

import re
from collections.abc import Iterator

from hook_lsp.shell.parsing import Command, Script, parse_shell
from hook_lsp.shell.wrappers import layers

SHELLS = ("sh", "bash", "dash", "zsh", "ksh")


def inner_scripts(command: Command) -> Iterator[Script]:
    """The shell text that `bash -c` or `eval` is given."""
    for argv in layers(command.argv):
        name = argv[0].rpartition("/")[2]
        if name == "eval":
            yield parse_shell(" ".join(argv[1:]))
        elif name in (*SHELLS, "su"):
            flag = next(
                (index for index, word in enumerate(argv[:-1]) if re.fullmatch(r"-[a-z]*c[a-z]*", word)), None
            )
            if flag is not None:
                yield parse_shell(argv[flag + 1])
