"""`plugin.json` and `marketplace.json`, as far as they decide whether a plugin's hooks load."""

import posixpath
import re
from collections.abc import Iterator

from hook_lsp.base.shapes import (
    ANY,
    BOOLEAN,
    LIST,
    NUMBER,
    OBJECT,
    STRING,
    STRINGS,
    KeyPath,
    Shape,
    list_of,
    maybe,
    needs,
    one_of,
    record,
)
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json
from hook_lsp.hosts.claude.installed.records import unfit_name
from hook_lsp.model.plugin import Key, Manifests, Refusal

_PATHS = Shape(("string", "array"), items=STRING)
_PATHS_OR_OBJECTS = Shape(("string", "array", "object"), items=Shape(("string", "object")))
_ENDINGS = {
    "hooks": ".json",
    "agents": ".md",
    "skills": "",
    "commands": "",
    "outputStyles": "",
    "themes": "",
    "workflows": "",
    "mcpServers": "",
    "lspServers": ".json",
    "monitors": ".json",
}
"""The keys that take paths, and how such a path must end."""
_OPTION = record(
    needs(
        "type",
        "What kind of value the user gives.",
        one_of(
            string="Any text.",
            number="A number.",
            boolean="On or off.",
            directory="The path of a folder.",
            file="The path of a file.",
        ),
    ),
    needs("title", "The label of the question."),
    needs("description", "The help under the question."),
    maybe("required", "The user must give a value.", BOOLEAN),
    maybe("default", "The value that is offered.", ANY),
    maybe("sensitive", "The value is hidden as it is typed, and kept out of the settings.", BOOLEAN),
    maybe("multiple", "The value is a list of strings.", BOOLEAN),
    maybe("options", "The values to choose from.", LIST),
    maybe("min", "The least number allowed.", NUMBER),
    maybe("max", "The greatest number allowed.", NUMBER),
)
_SHARED = (
    needs("name", "What the plugin is installed as. It has no spaces.", role=Key.NAME),
    maybe("version", "An installed copy is updated when this changes."),
    maybe("hooks", "Hooks by event, the path of a hook file, or a list of those.", ANY, Key.HOOKS),
    maybe("skills", "Folders of skills, beside `skills/`.", _PATHS, Key.SKILLS),
    maybe(
        "commands",
        "Commands or folders of them, in place of `commands/`.",
        Shape(("string", "array", "object")),
        Key.COMMANDS,
    ),
    maybe("agents", "The files of subagents, in place of `agents/`.", _PATHS, Key.AGENTS),
    maybe(
        "userConfig",
        "The options that the user is asked for. A hook has them as `${user_config.KEY}` in `args`.",
        Shape(("object",), items=_OPTION),
        Key.OPTIONS,
    ),
    maybe("mcpServers", "MCP servers by name, or the paths of files that list them.", _PATHS_OR_OBJECTS),
    maybe("lspServers", "Language servers by name, or the paths of files that list them.", _PATHS_OR_OBJECTS),
    maybe("outputStyles", "Output styles or folders of them.", _PATHS),
    maybe("themes", "Colour themes or folders of them.", _PATHS),
    maybe("workflows", "Workflow scripts or folders of them.", _PATHS),
    maybe("monitors", "Background monitors, or the path of their file.", Shape(("string", "array"))),
    maybe("channels", "The MCP servers that can send messages into a conversation.", list_of(OBJECT)),
    maybe("dependencies", "The plugins that this one needs.", LIST),
    maybe("settings", "Settings that apply while the plugin is on.", OBJECT),
    maybe("defaultEnabled", "`false` installs the plugin turned off.", BOOLEAN),
)
_PERSON = record(needs("name", "A person or a team."))
# A wrong type in these costs an entry its plugin, and is forgiven in a manifest.
_ABOUT = (
    maybe("description", "What the plugin is for."),
    maybe("author", "Who made it.", _PERSON),
    maybe("homepage", "Where its documentation is.", Shape(("string",), url=True)),
    maybe("repository", "Where its source is."),
    maybe("license", "The licence's SPDX name."),
    maybe("keywords", "Words to find it by.", STRINGS),
)
_ENTRY = record(
    *(
        each.but(doc="Hooks by event. They replace the plugin's own for that event.")
        if each.role is Key.HOOKS
        else each
        for each in _SHARED
    ),
    *_ABOUT,
    needs(
        "source",
        "The plugin's folder, starting with `./` at the marketplace's root, or where to fetch it from.",
        Shape(("string", "object")),
        Key.SOURCE,
    ),
    maybe("strict", "`false` makes this entry stand in for the plugin's manifest.", BOOLEAN, Key.STRICT),
    maybe("category", "The heading to list it under."),
    maybe("tags", "Words to find it by.", STRINGS),
)
_BASE = maybe("pluginRoot", "The folder of the plugins whose source is a bare name.", ANY, Key.SOURCE_BASE)


def _refusals(data: Json) -> Iterator[Refusal]:
    name = data.get("name")
    if isinstance(name, str) and not re.fullmatch(r"[^\s\x00-\x1f\x7f]+", name):
        problem = "A plugin's name must be one word, such as my-plugin"
        yield Refusal(("name",), problem, "-".join(name.lower().split()) or None)
    for key, ending in _ENDINGS.items():
        value = data.get(key)
        if isinstance(value, str):
            yield from _path((key,), value, ending)
        for index, item in enumerate(value if isinstance(value, list) else ()):
            if isinstance(item, str):
                yield from _path((key, index), item, ending)
            elif key == "commands":
                yield Refusal((key, index), 'A list of "commands" holds paths only')
    for key in ("commands", "mcpServers", "lspServers"):
        table = data.get(key)
        for part, value in table.items() if isinstance(table, dict) else ():
            if isinstance(value, str):
                yield Refusal((key, part), f"{quoted(part)} must be an object. A path goes in a list")
    options = data.get("userConfig")
    for key, option in options.items() if isinstance(options, dict) else ():
        if not re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII):
            yield Refusal(("userConfig", key), "An option's name has letters, digits and _ only", is_key=True)
        for field in option if isinstance(option, dict) else ():
            if field not in _OPTION.by_name:
                yield Refusal(("userConfig", key, field), f"An option has no {quoted(field)}", is_key=True)


def _entry_refusals(data: Json) -> Iterator[Refusal]:
    yield from _refusals(data)
    if isinstance(name := data.get("name"), str) and (reason := unfit_name(name)):
        yield Refusal(("name",), f"This plugin cannot be enabled: {reason}")


def _path(at: KeyPath, path: str, ending: str) -> Iterator[Refusal]:
    key = at[0]
    if (key, path) == ("skills", ".") or (key == "mcpServers" and "://" in path):
        return
    if not path.startswith("./"):
        inner = re.sub(r"^\$\{?CLAUDE_PLUGIN_ROOT\}?/", "", path)
        is_inside = inner and not posixpath.isabs(inner) and not inner.startswith(("../", "~"))
        problem = f'A path in {quoted(key)} must start with "./", at the plugin\'s root'
        yield Refusal(at, problem, f"./{inner}" if is_inside and inner.endswith(ending) else None)
    elif not path.endswith(ending):
        yield Refusal(at, f"A path in {quoted(key)} must name a {ending} file")


MANIFESTS = Manifests(
    manifest=record(*_SHARED, *(each.but(shape=ANY) for each in _ABOUT)),
    catalogue=record(
        needs("name", "What follows the @ in the names of its plugins."),
        needs("owner", "Who keeps the marketplace.", _PERSON),
        needs("plugins", "An entry for each plugin.", LIST, Key.ENTRIES),
        maybe("metadata", "More about the marketplace.", Shape(fields=(_BASE,))),
    ),
    entry=_ENTRY,
    manifest_refusals=_refusals,
    entry_refusals=_entry_refusals,
    leniencies=("byte-order-mark",),
    opaque=("metadata", "mcpServers", "lspServers", "userConfig"),
    components=("commands", "agents", "skills", "hooks", "outputStyles", "themes"),
    option=re.compile(r"\$\{user_config\.([^}]*)\}"),
)
