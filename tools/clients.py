"""Writes what the editor clients know of the hosts: their names, and which files may hold hooks."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from hook_lsp.base.text import listed
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.manifests import FILES
from hook_lsp.model.files import KnownFile, Scope
from hook_lsp.model.host import Host

ROOT = Path(__file__).parent.parent
_NOTICE = "Generated from the host tables by `make schemas`."
_OWN_FILES = (".hook-lsp.toml", "hook-tests.toml")
_FRONTMATTER = {Scope.SKILL: ("**/SKILL.md", "**/commands/**/*.md"), Scope.AGENT: ("**/agents/**/*.md",)}
# VS Code gives the Markdown of a skill and of a subagent languages of their own.
_LANGUAGES = ("json", "jsonc", "markdown")
_VSCODE_LANGUAGES = (*_LANGUAGES, "skill", "chatagent")
# Without an extension for TOML, VS Code takes it for plain text.
_VSCODE_TOML = ("toml", "plaintext")
_NEOVIM_SCRIPTS = ("sh", "bash", "zsh", "python", "javascript", "typescript")
_VSCODE_SCRIPTS = ("shellscript", "python", "javascript", "typescript")


def generate() -> dict[str, str]:
    """The text of each file, by its path in the repository."""
    tables = _tables()
    api = (ROOT / "vscode-extension/src/api.ts").read_text(encoding="utf-8")
    union = " | ".join(map(json.dumps, HOSTS))
    return {
        "vscode-extension/package.json": _manifest(tables["markers"]),
        "vscode-extension/src/api.ts": re.sub(r"(?<=export type Host = )[^;]+", union, api),
        "vscode-extension/src/hosts.ts": _typescript(
            tables | {"languages": list(_VSCODE_LANGUAGES), "scriptLanguages": list(_VSCODE_SCRIPTS)}
        ),
        "nvim/lua/hook_lsp/hosts.lua": _lua(
            tables | {"languages": list(_LANGUAGES), "scriptLanguages": list(_NEOVIM_SCRIPTS)}
        ),
    }


def _tables() -> dict[str, list[str]]:
    hosts = HOSTS.values()
    places = [(host, each) for host in hosts for each in _own_locations(host)]
    manifests = [host.plugin_manifest for host in hosts if host.plugin_manifest]
    frontmatter = [glob for host in hosts for each in host.attachments for glob in _FRONTMATTER.get(each, ())]
    personal = [each.path for _, each in places if not each.scope.in_project]
    others = [each for each in personal if "/" in each or not each.endswith(".json")]
    tables: dict[str, Iterable[str]] = {
        "folders": (host.folder for host in hosts),
        "rootVariables": ["HOOK_LSP_MANAGED_DIR", *(name for host in hosts for name in host.root_variables)],
        "homeVariables": (host.home_variable for host in hosts if host.home_variable),
        "userFiles": (each.new_path for _, each in places if each.scope is Scope.USER),
        "markers": [*(_marker(each) for _, each in places if each.scope.in_project), *manifests, *_OWN_FILES],
        "ownFiles": _OWN_FILES,
        "tomlFiles": (PurePosixPath(each.path).name for _, each in places if each.path.endswith(".toml")),
        # Where a project keeps its hook files.
        "hookFolders": (_folder(each) for _, each in places if each.scope.in_project),
        "manifests": manifests,
        "anywhere": _anywhere(),
        # Any JSON file, as the server also reports hooks in a file that the host never reads.
        "inConfigFolder": ["*.json", "hooks/*.json", *frontmatter, *others],
        # A manifest can name a hook file of any name.
        "inPlugin": ["**/*.json", *frontmatter],
    }
    return {name: sorted(set(values)) for name, values in tables.items()}


def _own_locations(host: Host) -> list[KnownFile]:
    return [each for each in host.locations if not each.is_borrowed]


def _folder(location: KnownFile) -> str:
    return str(PurePosixPath(location.new_path).parent)


def _marker(location: KnownFile) -> str:
    """A path that the clients can test for: the file, or else the folder of a pattern."""
    return _folder(location) if "*" in location.path else location.path


def _anywhere() -> Iterator[str]:
    for host in HOSTS.values():
        if Scope.PLUGIN in host.attachments:
            yield "**/hooks/hooks.json"
        for name in FILES.get(host, {}).values():
            yield f"**/{host.plugin_manifest}/{name}"
        for each in _own_locations(host):
            if each.is_known_by_name or each.scope.in_project:
                yield f"**/{each.path}"
            elif each.scope is Scope.MANAGED:
                for folder in host.managed_folders.values():
                    yield f"**/{PureWindowsPath(folder).name}/{each.path}"  # it splits at either slash


def _manifest(markers: list[str]) -> str:
    manifest = json.loads((ROOT / "vscode-extension/package.json").read_text(encoding="utf-8"))
    titles = listed((host.title for host in HOSTS.values()), "and")
    manifest["description"] = f"Check, try out and run the hooks of {titles}"
    manifest["activationEvents"] = [
        *(f"workspaceContains:{each}" for each in markers),
        *(f"onLanguage:{each}" for each in (*_VSCODE_LANGUAGES, *_VSCODE_SCRIPTS, *_VSCODE_TOML)),
        "onTerminal:*",
    ]
    setting = manifest["contributes"]["configuration"]["properties"]["hookLsp.hosts"]
    setting["additionalProperties"]["enum"] = list(HOSTS)
    return json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"


def _typescript(tables: dict[str, list[str]]) -> str:
    return f"// {_NOTICE}\n// prettier-ignore\nexport const HOSTS = {json.dumps(tables, indent=2)};\n"


def _lua(tables: dict[str, list[str]]) -> str:
    lines = [f"--- {_NOTICE}", f"---@alias hook_lsp.Host {'|'.join(map(repr, HOSTS))}", "return {"]
    for name in (
        "folders",
        "rootVariables",
        "markers",
        "ownFiles",
        "tomlFiles",
        "manifests",
        "anywhere",
        "inConfigFolder",
        "inPlugin",
        "languages",
        "scriptLanguages",
    ):
        key = re.sub("[A-Z]", lambda found: f"_{found[0].lower()}", name)
        lines += [f"  {key} = {{", *(f"    {each!r}," for each in tables[name]), "  },"]
    return "\n".join([*lines, "}", ""])


if __name__ == "__main__":
    for relative, text in generate().items():
        (ROOT / relative).write_text(text, encoding="utf-8")
