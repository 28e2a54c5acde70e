"""The keys of a test file. Its findings, completion, hover and schema all read these."""

from collections.abc import Iterable, Mapping

from hook_lsp.base.shapes import NUMBER, OBJECT, STRING, Shape, list_of, maybe, one_of, record
from hook_lsp.config.test_files import SubjectKind
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import Event, EventKind
from hook_lsp.model.host import Host
from hook_lsp.model.permissions import MODES
from hook_lsp.syntax.tree import Node

VERSION = 1
SUBJECTS: tuple[SubjectKind, ...] = ("command", "read", "write", "edit", "prompt", "tool", "event")
CHECKS = ("expect", "reason", "context")
ONLY_WITH: Mapping[str, tuple[SubjectKind, ...]] = {"input": ("tool", "event"), "content": ("write", "edit")}
"""The keys that only some subjects have a place for."""

_TEXTS = Shape(("string", "array"), items=STRING)
_EACH = " Each item of a list is tried by itself."
_EXPECT = one_of(
    **{
        "block": "A hook or a rule refuses it.",
        "ask": "The user is asked first.",
        "allow": "It runs with no question.",
        "pass": "No hook or rule objects, though the mode may still ask.",
    }
)
TEST = record(
    maybe("name", "What the report calls this test."),
    maybe("command", f"A shell command to send to the hooks. It is never run.{_EACH}", _TEXTS),
    maybe("read", f"A file that the agent wants to read.{_EACH}", _TEXTS),
    maybe("write", f"A file that the agent wants to write. It is never written.{_EACH}", _TEXTS),
    maybe("edit", f"A file that the agent wants to edit. It is never changed.{_EACH}", _TEXTS),
    maybe("prompt", f"What the user types.{_EACH}", _TEXTS),
    maybe("tool", "A tool that the agent wants to call, by one host's name for it."),
    maybe("event", "An event to fire, by one host's name for it."),
    maybe("input", "The arguments of the `tool`, or the fields of the `event`.", OBJECT),
    maybe("content", "The text that `write` or `edit` would put in the file."),
    maybe("cwd", "The folder in which the agent is working. A relative one starts at the project."),
    maybe("mode", "The permission mode.", MODES),
    maybe("env", "More variables for the hooks.", Shape(("object",), items=STRING)),
    maybe("expect", "The expected outcome.", _EXPECT),
    maybe("reason", "Text that the reason for the decision must contain."),
    maybe("context", "Text that the model must be told."),
)
FILE = record(
    maybe("version", "The version of this file's format.", NUMBER).but(default=VERSION),
    maybe(
        "hosts",
        "The hosts to test. Without it, every host that the project has files for.",
        list_of(one_of(**{name: host.title for name, host in HOSTS.items()})),
    ),
    maybe("test", "A call and its expected outcome. The hooks run, and the call never does.", list_of(TEST)),
)


def named_hosts(root: Node) -> tuple[Host, ...]:
    names = hosts.children if (hosts := root.get("hosts")) else ()
    return tuple(dict.fromkeys(HOSTS[each.text] for each in names if each.text in HOSTS))


def subjects(test: Node) -> list[tuple[SubjectKind, Node]]:
    """In the order in which they are written. A sound test has one."""
    return [(kind, each) for each in test.children for kind in SUBJECTS if each.name == kind]


def events_for(kind: SubjectKind, name: str, hosts: Iterable[Host]) -> list[Event]:
    """What a test with this subject fires on those of the hosts that have it."""
    before = EventKind.PROMPT if kind == "prompt" else EventKind.BEFORE_TOOL
    events = (host.events.get(name) if kind == "event" else host.event_of(before) for host in hosts)
    return [each for each in events if each]
