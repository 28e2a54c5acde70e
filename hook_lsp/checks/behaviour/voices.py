"""The programs that speak for a hook: its command, the text it gives an interpreter, and its scripts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from hook_lsp.base.cache import memoized
from hook_lsp.checks.context import Context, ScriptFile
from hook_lsp.config.hooks import Hook
from hook_lsp.scripts.facts import Condition, Exit, Fact, Language, Launch, Print, Read, Speech
from hook_lsp.scripts.flow import TooInvolved
from hook_lsp.scripts.languages.python import read_python
from hook_lsp.scripts.languages.shell import read_shell
from hook_lsp.scripts.languages.shell_programs import program_text
from hook_lsp.scripts.templates import HOLE

_MAX_NESTING = 3
_ROUTES = re.compile(r"hook_?event|event_?(?:name|type)|argv|\bargs\.(?!get)|parse_args", re.IGNORECASE)
_ARGUMENT = re.compile(r"\$\{?[1-9@*]")
OTHER_AGENTS = re.compile(r"cursor|copilot|codex|gemini|windsurf|opencode", re.IGNORECASE)
_HOST_TEST = re.compile(r"PLUGIN_ROOT|CLAUDECODE|ABACUS_|HIPMMCODE_|(?:^|\$\{?)(?i:host|platform|harness)\b")


@dataclass(frozen=True, eq=False)
class Voice:
    hook: Hook
    language: Language
    text: str
    script: ScriptFile | None = None
    """The file that holds the text."""
    launches: tuple[Launch, ...] = ()
    """How the hook's command gets to it."""
    inside: Launch | None = None
    """Where the text stands, if it is a part of the script's or the command's."""

    @cached_property
    def speech(self) -> Speech:
        return _read(self.language, self.text)

    @property
    def owns_stdout(self) -> bool:
        return all(launch.streams[0] == "stdout" for launch in self.launches)

    @cached_property
    def prints(self) -> list[Print]:
        return [each for each in self.speech.prints if self.owns_stdout and self.is_for_event(each)]

    @cached_property
    def exits(self) -> list[Exit]:
        counts = all(launch.is_last for launch in self.launches)
        return [each for each in self.speech.exits if counts and self.is_for_event(each)]

    @cached_property
    def reads(self) -> list[Read]:
        gets_input = all(launch.gets_input for launch in self.launches)
        return [each for each in self.speech.reads if gets_input and self.is_for_event(each)]

    def conditions(self, fact: Fact) -> list[Condition]:
        return [condition for each in (*self.launches, fact) for condition in each.conditions]

    def is_for_event(self, fact: Fact) -> bool:
        """False where the program may keep this part for another event, mode or agent."""
        return not any(self._may_route(condition) for condition in self.conditions(fact))

    def _may_route(self, condition: Condition) -> bool:
        if OTHER_AGENTS.search(condition.text) or _HOST_TEST.search(condition.source):
            return True
        if not (_ROUTES.search(condition.text) or (self.has_arguments and _ARGUMENT.search(condition.text))):
            return False
        is_negated = bool(re.search(r"!|\bnot\b", condition.source))
        names_event = re.search(rf"\b{self.hook.event.name}\b", condition.source)
        return not names_event or condition.holds in (None, is_negated)

    @cached_property
    def has_arguments(self) -> bool:
        call = self.script and self.script.call
        if call and call.command:
            return not call.command.argv[-1].endswith(call.name.rpartition("/")[2])
        return bool(call)


def voices(context: Context, hook: Hook) -> list[Voice]:
    options = hook.options
    found: list[Voice] = []
    if "args" in options and (program := program_text([options["command"], *options["args"]], HOLE)):
        found += _with_inner(Voice(hook, *program))
    elif "command" in options and "args" not in options and options.get("shell") != "powershell":
        found += _with_inner(Voice(hook, "shell", options["command"]))
    routes = {each.argv: (*voice.launches, each) for voice in found for each in voice.speech.launches}
    for script in context.scripts(hook):
        command = script.call.command
        launches = routes.get(tuple(command.argv)) if command else ()
        if script.language and launches is not None:
            text = script.text.replace("\r\n", "\n")
            found += _with_inner(Voice(hook, script.language, text, script, launches))
    return found


def _with_inner(voice: Voice) -> Iterator[Voice]:
    yield voice
    for launch in voice.speech.launches:
        if launch.program and len(voice.launches) < _MAX_NESTING:
            launches = (*voice.launches, launch)
            yield from _with_inner(
                Voice(voice.hook, *launch.program, voice.script, launches, voice.inside or launch)
            )


@memoized
def _read(language: Language, text: str) -> Speech:
    try:
        return read_shell(text) if language == "shell" else read_python(text)
    except (TooInvolved, RecursionError):
        return Speech()
