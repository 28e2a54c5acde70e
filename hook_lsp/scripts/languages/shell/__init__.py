"""The reader for shell programs."""

from hook_lsp.scripts.facts import Behaviour, without_code
from hook_lsp.scripts.languages.shell.reader import Reader
from hook_lsp.scripts.languages.shell.state import File
from hook_lsp.scripts.languages.shell.stdin import note_arguments
from hook_lsp.scripts.lookups import shell_lookups
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.shell.parsing import parse_shell_file


def read_shell(text: str, surroundings: Surroundings) -> Behaviour:
    script = parse_shell_file(text)
    reader = Reader(File(script), surroundings)
    behaviour = reader.behaviour
    if reader.load(reader.file, last=True):
        behaviour.lookups += shell_lookups(script)
        note_arguments(reader)
        reader.failures.finish()
    if reader.trap_exits:
        behaviour.exits = [*map(without_code, behaviour.exits)]
    return behaviour
