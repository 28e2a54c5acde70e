"""What can be told about an entry that does not load."""

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.base.text import closest, quoted
from hook_lsp.config import edits
from hook_lsp.config.hooks import Document
from hook_lsp.hosts.foreign import command_keys
from hook_lsp.model.files import Rejection
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import Refusal
from hook_lsp.syntax.tree import Node, Span, Tree


def why_no_group(tree: Tree, node: Node, handlers: Node | None) -> tuple[Span, str, edits.Fixes]:
    """The place of the fault, the fault, and its fixes. `handlers` is what stands for the group's list."""
    span, fixes, typo = node.label, edits.Fixes(), None
    problem = 'A group must be an object with a list of handlers: {"hooks": [{"type": "command", …}]}'
    if handlers:
        span, problem = handlers.label, '"hooks" must be a list of handlers'
        if handlers.kind == "object":
            fixes = edits.replace(tree, handlers, [handlers.data()], "Wrap in a list", safe=True)
    elif typo := next((each for each in node.children if closest(each.name or "", ["hooks"])), None):
        span, problem = (
            typo.name_span,
            f'A group keeps its handlers in "hooks", not in {quoted(typo.name)}',
        )
        fixes = edits.rename(tree, typo, "hooks") if typo.kind == "array" else ()
    elif node.get("type") or node.get("command") or node.kind == "string":
        handler = {
            "type": "command",
            **(node.data() if node.kind == "object" else {"command": node.value}),
        }
        matcher = {"matcher": handler.pop("matcher")} if "matcher" in handler else {}
        problem = 'A handler must be in a group: {"hooks": [HANDLER]}'
        fixes = edits.replace(tree, node, {**matcher, "hooks": [handler]}, "Wrap in a group", safe=True)
    if tree.format == "toml" and len(path := node.path()) == 3 and not typo:
        problem = f"Each handler needs a heading of its own: [[hooks.{path[1]}.hooks]]"
    return span, problem, fixes


def rejection_fixes(tree: Tree, rejection: Rejection) -> edits.Fixes:
    node, meant = rejection.node, rejection.meant
    if meant is None:
        return edits.remove(tree, node, f"Remove {quoted(node.name)}" if node.key else "Remove it")
    is_same = meant == node.value
    return (
        () if meant is UNKNOWN else edits.replace(tree, node, meant, f"Write {quoted(meant)}", safe=is_same)
    )


def is_half_typed(node: Node) -> bool:
    """Whether a syntax error is already reported for the entry, or for one of its own fields."""
    return node.damaged or any(each.damaged or each.key_is_damaged for each in node.children)


def handlers_in(entry: Node) -> list[Node]:
    """What looks like a handler in a lost entry, or else the entry itself."""
    keys = {"type", *command_keys()}
    return [node for node in entry.walk() if keys & node.members().keys()] or [entry]


def why_missing(tree: Tree, handler: Node, name: str, problem: str) -> tuple[Span, str, edits.Fixes]:
    """As `why_no_group`, for a handler without the field `name`."""
    span, fixes = handler.label, edits.Fixes()
    if typo := next((each for each in handler.children if closest(each.name or "", [name], 0.6)), None):
        span, problem = (
            typo.name_span,
            f"{quoted(name)} is missing. Is {quoted(typo.name)} meant to be it?",
        )
        fixes = edits.rename(tree, typo, name)
    elif name == "type" and handler.get("command"):
        fixes = edits.add(tree, handler, "type", "command", 'Add "type": "command"', safe=True)
    return span, problem, fixes


def is_other_data(document: Document) -> bool:
    """A folder of hook files also holds what their scripts need, such as a package.json."""
    source, tree = document.source, document.tree
    if source.hook_folder is None or (
        tree.root and (hooks := tree.root.get("hooks")) and hooks.kind == "object"
    ):
        return False
    return not any(f'"{name}"' in tree.text for name in source.host.events)


def move_into_hooks(host: Host, tree: Tree, root: Node, event: Node) -> edits.Fixes:
    """For an event at the top level."""
    hooks, title = root.get("hooks"), 'Move into "hooks"'
    if hooks is None:
        members = root.data()
        events = {key: members.pop(key) for key in list(members) if key in host.events}
        return edits.replace(tree, root, {**members, "hooks": events}, title)
    if hooks.kind != "object" or hooks.get(event.name or ""):
        return ()
    moved = edits.add(tree, hooks, event.name, event.data(), title)
    return edits.together(title, [moved, edits.remove(tree, event, title)])


def place_of_refusal(tree: Tree, entry: Node, refusal: Refusal) -> tuple[Span, str, edits.Fixes]:
    """Where it is reported, under which code, and with which fixes."""
    if not refusal.path:
        return entry.label, "missing-field", ()
    node = entry.follow(refusal.path)
    fixes = edits.remove(tree, node, f"Remove {quoted(node.name)}") if refusal.is_removable else ()
    return node.label, "invalid-value", fixes
