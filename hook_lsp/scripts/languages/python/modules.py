"""Python's files: whether one is valid, and which one an import loads."""

import os
import re
import sys
import warnings
from pathlib import Path

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts import tree
from hook_lsp.scripts.evaluator import run_file
from hook_lsp.scripts.evaluator.state import Invocation, State
from hook_lsp.scripts.evaluator.texts import text as as_text
from hook_lsp.scripts.evaluator.values import Named, Scope, Undefined, Value
from hook_lsp.scripts.languages.python.lowering import PythonLowering
from hook_lsp.scripts.source import Source
from hook_lsp.scripts.templates import HOLE

_SEARCH_PATH = "search path"
# f-strings that nest quotes, type parameters, t-strings, and `except` without its parentheses.
_NEWER_SYNTAX = Regex(
    r"""\b(?:[fFtT][rR]?|[rR][fFtT])["']"""
    r"""|^\s*(?:type \w+|(?:async )?def \w+\[|class \w+\[|except\*? [\w.]+ *,|lazy )"""
)
_HELPER_NAME = Regex(r"(?:_|hooks?_|guard_)?(?:utils?|helpers?|common|shared|lib)")
_USUAL_MODULES = ("json", "os", "re", "shlex", "subprocess", "sys")
_SETS_NAMES = r"\b(?:exec|globals)\(|builtins|NameError"
# They neither print nor exit, and read stdin only if they are handed it.
_QUIET_PACKAGES = ("dotenv", "yaml", "requests", "httpx", "tomli", "toml", "psutil", "typing_extensions")


def run_main(state: State, text: str) -> Value:
    start = state.surroundings.start
    folder = state.surroundings.followed(start.path).parent if start.path else start.cwd
    given = state.surroundings.variables.get("PYTHONPATH", "").split(":")
    state.store[_SEARCH_PATH] = tuple(str(each) for each in (folder, *given) if each)
    return _run(state, text, start.path, "__main__")


def extend_search_path(state: State, call: Invocation) -> Value:
    folders = (
        as_text(state, each) for each in state.values(call.arguments[-1] if call.arguments else UNKNOWN)
    )
    state.store[_SEARCH_PATH] = tuple(dict.fromkeys((*folders, *_search_path(state))))
    return None


def _search_path(state: State) -> list[str]:
    found = (each if isinstance(each, tuple) else (HOLE,) for each in state.values(state.store[_SEARCH_PATH]))
    return [folder for folders in found for folder in folders]


def _known_folders(state: State) -> list[Path]:
    cwd = state.surroundings.start.cwd
    known = [each for each in _search_path(state) if HOLE not in each and (cwd or os.path.isabs(each))]
    return [Path(os.path.normpath(os.path.join(cwd or "", each))) for each in known]


def _is_surely_local(state: State, name: str) -> bool:
    """Whether the name is one for a project's own helpers, and no installed project can supply it."""
    start = state.surroundings.start
    if not (_HELPER_NAME.fullmatch(name) and start.path and start.cwd):
        return False
    # PYTHONPATH may be set in a shell's profile, most likely to one of these.
    roots = (start.cwd, start.cwd / "src", *start.path.parents[1:3], start.path.parent / "lib")
    return not any(state.surroundings.exists(root / each) for root in roots for each in (name, f"{name}.py"))


def never_imported(source: Source, name: str) -> Undefined | None:
    if name not in _USUAL_MODULES or HOLE in source.text:
        return None
    if re.search(rf"\bimport\b[^;\n]*(?:\*|\b{name}\b)|\b{name} *(?:[,)]|=(?!=))|{_SETS_NAMES}", source.code):
        return None
    return Undefined(
        "syntax-error", f"This uses {name}, which is never imported.", f"Add import {name}.", False
    )


def load(state: State, node: tree.Import) -> Value:
    module = _module(state, node, node.module)
    if node.member is None or state.flow.ended:
        return module
    if isinstance(module, Named):
        return state.named(f"{module.name}.{node.member}", module.is_foreign)
    if not isinstance(module, Scope):
        return UNKNOWN
    if node.member == "*":
        names = [key[1] for key in state.store if isinstance(key, tuple) and key[0] is module]
        state.store |= {(state.scope, name): state.store[module, name] for name in names if name[0] != "_"}
    elif (module, node.member) in state.store:
        return state.store[module, node.member]
    elif (path := module.source.path) and path.stem == "__init__":
        return _within(state, module, path.parent, node.member) or UNKNOWN
    return UNKNOWN


def _module(state: State, node: tree.Import, name: str) -> Value:
    words, path = name.lstrip(".").split("."), state.scope.source.path
    if words[0] in sys.stdlib_module_names and name[0] != ".":
        return state.named(name)
    if name[0] == ".":
        dots = len(name) - len(name.lstrip("."))
        if not path or dots > len(path.parents):
            return Named(name, is_foreign=True)
        folder = path.parents[dots - 1]
        module = _package(state, folder)
    else:
        folders = _known_folders(state)
        first = words.pop(0)
        found = next(
            ((each, found) for each in folders if (found := _within(state, None, each, first))), None
        )
        if found is None:
            if len(folders) == len(_search_path(state)) and _is_surely_local(state, first):
                _report_missing(state, node, first)
            state.foreign += [] if first in _QUIET_PACKAGES else [first]
            return Named(name, is_foreign=first not in _QUIET_PACKAGES)
        folder, module = found[0] / first, found[1]
    for word in filter(None, words):
        if not (inner := _within(state, module, folder, word)):
            if (
                name[0] == "."
                or state.surroundings.exists(folder / "__init__.py")
                or _HELPER_NAME.fullmatch(folder.name)
            ):
                _report_missing(state, node, name)
            return Named(name, is_foreign=True)
        folder, module = folder / word, inner
    return module


def _within(state: State, package: Value, folder: Path, name: str) -> Value:
    """The module of that name in a folder, or None."""
    exists, inner = state.surroundings.exists, folder / name
    if exists(inner / "__init__.py") or (exists(inner) and not exists(folder / f"{name}.py")):
        module = _package(state, inner)
    elif exists(folder / f"{name}.py"):
        module = _file(state, folder / f"{name}.py")
    else:
        return None
    if isinstance(package, Scope):
        state.store[package, name] = module
    return module


def _package(state: State, folder: Path) -> Value:
    path = folder / "__init__.py"
    if path not in state.store and not state.surroundings.exists(path):
        state.store[path] = Scope(Source("", (), path, is_main=False))
    return _file(state, path)


def _file(state: State, path: Path) -> Value:
    if path in state.store:
        return state.store[path]
    text = state.surroundings.text(path)
    return (
        Named(path.stem, is_foreign=True)
        if text is None
        else _run(state, text.replace("\r\n", "\n"), path, path.stem)
    )


def _report_missing(state: State, node: tree.Import, name: str) -> None:
    if not state.attempts:
        problem = f'This imports "{name}", and there is no such file.'
        state.defect(state.place(node), "missing-file", problem, "Add the file, or correct the name.", 1)


def _run(state: State, text: str, path: Path | None, name: str) -> Value:
    lowering = PythonLowering(text)
    source = Source(text, lowering.comments(), path, is_main=name == "__main__")
    if not state.is_tolerant and not _is_readable(state, source, has_gaps=lowering.root.has_error):
        state.sources.append(source)
        state.lose_sight(name)
        return Named(name, is_foreign=True)
    scope = Scope(source)
    if path:
        state.store[path] = scope
    variables = {"__name__": name, "__file__": str(state.surroundings.followed(path)) if path else UNKNOWN}
    run_file(state, scope, lowering.lower(lowering.root), variables)
    return scope


def _is_readable(state: State, source: Source, *, has_gaps: bool) -> bool:
    """Python's own parser decides what is valid. The grammar that is lowered is looser, and has gaps."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source.text.removeprefix("\ufeff"), "<hook>", "exec", dont_inherit=True)
    except (ValueError, MemoryError):
        has_gaps = True
    except SyntaxError as error:
        lines = source.text.split("\n")
        row = min(max((error.lineno or 1) - 1, 0), len(lines) - 1)
        may_be_newer = "f-string" in error.msg or _NEWER_SYNTAX.search(lines[row])
        if may_be_newer and not (has_gaps or isinstance(error, IndentationError)):
            return True
        is_sure = not (
            "f-string" in error.msg or re.search(r"\b[tT][\"']|^\s*lazy ", lines[row]) or HOLE in source.text
        )
        if is_sure and not state.attempts and not state.surroundings.start.interpreter.startswith("python2"):
            place = source.line_at(sum(len(each) + 1 for each in lines[:row]))
            state.defect(place, "syntax-error", f"Python cannot parse this: {error.msg}.", "", 1)
            return False
        has_gaps = True
    if has_gaps and source.is_main:
        state.behaviour.unread = "its syntax is not understood"
    return not has_gaps
