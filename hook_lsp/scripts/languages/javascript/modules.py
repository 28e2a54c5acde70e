"""JavaScript's files: which one an import loads, and the variables that each starts with."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts import tree
from hook_lsp.scripts.evaluator import run_file
from hook_lsp.scripts.evaluator.members import member
from hook_lsp.scripts.evaluator.state import Invocation, State
from hook_lsp.scripts.evaluator.values import ABSENT, Named, Scope, Undefined, Value, is_literal
from hook_lsp.scripts.languages import TYPESCRIPT_SUFFIXES
from hook_lsp.scripts.languages.javascript import validity
from hook_lsp.scripts.languages.javascript.lowering import EXPORTS, IS_MAIN, META, JavaScriptLowering
from hook_lsp.scripts.source import Source

_BUILT_IN = re.compile(
    r"(?:assert|buffer|bun|child_process|console|crypto|dns|events|fs|https?|module|net|os|path|perf_hooks"
    r"|process|querystring|readline|stream|string_decoder|timers|tty|url|util|zlib)(?:/\w+)?"
)
_SUFFIXES = (".js", ".ts", ".mjs", ".cjs", ".mts", ".cts", ".tsx", ".jsx", ".json", ".node")
_BUILT = re.compile(r"(?:^|/)(?:dist|build|out|target|generated|node_modules|vendor|\.cache)(?:/|$)")
_MAX_LINE = 20_000


def run_main(state: State, text: str, typed: bool) -> Value:
    return _run(state, text, state.surroundings.start.path, typed=typed, is_main=True)


def load(state: State, node: tree.Import) -> Value:
    module = _module(state, node, node.module)
    if node.member is None:
        return module
    content = state.content(module)
    if node.member == "default" and not (isinstance(content, dict) and "default" in content):
        return module
    # In a cycle, a module is imported before it has its exports.
    value = member(state, node, module, node.member)
    return UNKNOWN if value is ABSENT else value


def require(state: State, call: Invocation) -> Value:
    def loaded(name: Value) -> Value:
        if isinstance(name, str) and is_literal(name):
            return _module(state, call.node, name.removeprefix("file://"), is_sure=name is call.argument(0))
        state.foreign.append("a module whose name is computed")
        return Named(state.foreign[-1], is_foreign=True)

    return state.map(call.argument(0), loaded)


def _module(state: State, node: tree.Node, name: str, *, is_sure: bool = True) -> Value:
    if name.startswith("node:") or _BUILT_IN.fullmatch(name):
        return state.named(name.removeprefix("node:").replace("/", ".").replace("bun", "Bun"))
    if name.startswith("dotenv"):
        return state.library.functions["process.loadEnvFile"](state, Invocation(node, []))
    here = state.scope.source.path
    folder = state.surroundings.followed(here).parent if here else state.surroundings.start.cwd
    if name.startswith("/"):
        folder = folder or Path(name).parent
    if not (folder and re.match(r"\.\.?(?:/|$)|/", name)):
        state.foreign.append(name)
        return Named(name, is_foreign=True)
    target = Path(os.path.normpath(folder / name))
    for path in _candidates(target):
        if path in state.store:
            return member(state, node, state.store[path], "exports")
        if (text := state.surroundings.text(path)) is not None:
            if path.suffix in (".tsx", ".jsx"):
                break
            if path.suffix not in (*_SUFFIXES[:6], ""):
                return UNKNOWN
            if path != target and isinstance(node, tree.Import) and path.suffix in (".js", ".mjs"):
                _check_exact_name(state, node, os.path.relpath(path, folder))
            return _run(
                state,
                text.replace("\r\n", "\n"),
                path,
                typed=path.suffix in TYPESCRIPT_SUFFIXES,
                is_main=False,
            )
    is_there = any(map(state.surroundings.exists, (*_candidates(target), *_candidates(folder / name))))
    if is_sure and not (is_there or state.attempts or _BUILT.search(name) or _is_tested(state)):
        problem = f'This loads "{name}", and there is no such file.'
        state.defect(state.place(node), "missing-file", problem, "Add the file, or correct the path.", 1)
    if target.suffix == ".json":  # data runs nothing
        return UNKNOWN
    state.lose_sight(name)
    return Named(name, is_foreign=True)


def _check_exact_name(state: State, node: tree.Import, right: str) -> None:
    path = state.scope.source.path
    if path and path.suffix in (".js", ".mjs") and validity.is_plain_node(state.surroundings.start):
        problem = f'There is no file "{node.module}": node adds no ending to the name in an import.'
        advice = f'Write "{right}".' if right.startswith("../") else f'Write "./{right}".'
        state.defect(state.place(node), "missing-file", problem, advice, 1)


def _is_tested(state: State) -> bool:
    return any("exists" in each.text for each in state.flow.conditions)


def _candidates(target: Path) -> Iterator[Path]:
    yield target
    if target.suffix in (".js", ".mjs", ".cjs"):
        yield target.with_suffix(target.suffix.replace("j", "t"))
    yield from (Path(f"{target}{suffix}") for suffix in _SUFFIXES)
    yield from (target / f"index{suffix}" for suffix in _SUFFIXES[:2])


def _run(state: State, text: str, path: Path | None, *, typed: bool, is_main: bool) -> Value:
    name = path.name if path else "the script"
    if any(len(line) > _MAX_LINE for line in text.split("\n")):
        state.behaviour.unread = "it is a minified bundle" if is_main else state.behaviour.unread
        state.lose_sight(name)
        return UNKNOWN
    lowering = JavaScriptLowering(text, typed=typed)
    if (
        lowering.root.has_error
        and not typed
        and state.surroundings.start.interpreter in ("bun", "deno", "tsx")
    ):
        lowering, typed = JavaScriptLowering(text, typed=True), True
    source = Source(text, lowering.comments(), path, is_main=is_main)
    real = path and state.surroundings.followed(path)
    kind = validity.module_kind(lowering, real, state.surroundings)
    if not state.is_tolerant and not _is_readable(state, lowering, source, kind, typed=typed):
        state.sources.append(source)
        state.lose_sight(name)
        return UNKNOWN
    exports = state.new({})
    module = state.new({"exports": exports, "parent": None if is_main else UNKNOWN})
    file, folder = (str(real), str(real.parent)) if real else (UNKNOWN, UNKNOWN)
    meta = {"main": is_main, "url": f"file://{real}" if path else UNKNOWN, "filename": file, "path": file}
    common = {
        "module": module,
        "exports": exports,
        "__filename": file,
        "__dirname": folder,
        "require": Named("require"),
    }
    if kind and kind[0] == "module":
        common = {each: _not_in_a_module(each, kind[1], source) for each in common}
    own = {IS_MAIN: is_main, EXPORTS: exports, META: state.new({**meta, "dirname": folder, "dir": folder})}
    if path:
        state.store[path] = module
    run_file(state, Scope(source), lowering.lower(lowering.root), {**common, **own})
    return state.content(module)["exports"] if isinstance(state.content(module), dict) else UNKNOWN


def _not_in_a_module(name: str, why: str, source: Source) -> Undefined:
    problem = f"{name} does not exist in an ES module, and this file is one because {why}."
    advice = "Use import.meta." if name.startswith("__") else "Use import and export, or name the file .cjs."
    may_be_tried = name != "require" or source.mentions("import(") or source.mentions("createRequire")
    return Undefined("wrong-module-kind", problem, advice, may_be_tried)


def _report_types(state: State, source: Source) -> bool:
    """Node strips types only from a file whose name says that it has them."""
    is_strict = source.path and source.path.suffix in (".js", ".mjs", ".cjs") and not state.attempts
    if not (is_strict and source.is_main and validity.is_plain_node(state.surroundings.start)):
        return False
    if span := validity.first_type(source.text):
        problem = "This is TypeScript, which node does not parse in a JavaScript file."
        state.defect(source.line_at(span.start), "syntax-error", problem, "Take the types out.", 1)
    return span is not None


def _is_readable(
    state: State, lowering: JavaScriptLowering, source: Source, kind: tuple[str, str] | None, *, typed: bool
) -> bool:
    if lowering.root.has_error:
        error = validity.sure_error(lowering, source.text, typed=typed)
        if not (error or typed) and _report_types(state, source):
            return False
    elif name := validity.redeclaration(lowering):
        error = name, f"{lowering.text(name)} is declared twice"
    elif kind and kind[0] == "commonjs" and (statement := validity.module_statement(lowering)):
        problem = f"Only an ES module may have this statement, and this file is none because {kind[1]}."
        advice = "Use require, or give the file the ending .mjs."
        state.defect(source.place(lowering.span(statement)), "wrong-module-kind", problem, advice, 1)
        return False
    else:
        return True
    if error and not state.attempts:
        problem = f"This cannot be parsed: {error[1]}."
        state.defect(source.line_at(lowering.span(error[0]).start), "syntax-error", problem, "", 1)
    elif source.is_main:
        state.behaviour.unread = "its syntax is not understood"
    return False
