import ast
import re
from typing import get_args, get_type_hints

import pytest

from hook_lsp.checks.codes import CODES, TOPICS
from hook_lsp.checks.codes.model import text_of
from hook_lsp.syntax.tree import ParseError
from tests.support import ROOT, needs
from tools.checks_page import generate

EVERY_CODE = pytest.mark.parametrize("code", CODES.values(), ids=list(CODES))


def save(box, files, modes=()):
    for name, content in files.items():
        text = text_of(content)
        if "jq " in text:
            needs("jq", "jq")  # or the example also gives missing-program
        path = box.write(f"project/{name}", text.encode())
        path.chmod(modes[name] if name in modes else 0o755 if text.startswith("#!") else 0o644)


def found(box):
    done = box.cli("check", "--format", "json")
    assert done.err == ""
    return done.json["findings"]


@EVERY_CODE
def test_the_wrong_example_gives_its_code_and_no_other(box, code):
    save(box, code.wrong, code.modes)
    assert {each["code"] for each in found(box)} == {code.name}


@EVERY_CODE
def test_the_right_example_gives_nothing(box, code):
    save(box, {name: each for name, each in {**code.wrong, **code.right}.items() if name not in code.removed})
    assert found(box) == []
    assert "Checked 0" not in box.cli("check").out


def strings(node):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Constant):
            yield str(child.value)
        elif isinstance(child, ast.Tuple | ast.IfExp | ast.keyword):
            yield from strings(child)


def codes_in_the_source():
    """Every hyphenated word that is passed or assigned where findings are made, and the parser's own."""
    paths = [*ROOT.glob("hook_lsp/config/**/*.py"), *ROOT.glob("hook_lsp/checks/**/*.py")]
    paths += ROOT.glob("hook_lsp/hosts/*/traps.py")
    codes = set(get_args(get_type_hints(ParseError)["kind"]))
    for path in (each for each in paths if "codes" not in (each.parent.name, each.stem)):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call | ast.Assign | ast.AnnAssign):
                codes.update(filter(re.compile(r"[a-z]+(-[a-z]+)+").fullmatch, strings(node)))
    return codes


def test_the_catalogue_has_every_code_once():
    assert codes_in_the_source() == set(CODES)
    assert sum(map(len, TOPICS.values())) == len(CODES)


def test_the_page_is_up_to_date():
    assert (ROOT / "docs/checks.md").read_text(encoding="utf-8") == generate(), "run `make docs`"


@EVERY_CODE
def test_explain_shows_both_examples(box, code):
    done = box.cli("explain", code.name)
    assert done.out.startswith(f"{code.name}: {code.summary}")
    assert " ".join(code.detail.split()) in " ".join(done.out.split())
    assert f"Wrong, in {next(iter(code.wrong))}" in done.out
    assert f"Right, in {next(iter(code.right))}" in done.out


def test_explain_lists_the_codes_and_suggests_one(box):
    assert set(CODES) <= set(box.process("explain").out.split())
    done = box.cli("explain", "dead_macher")
    assert (done.code, done.err) == (
        2,
        'hook-lsp: There is no code "dead_macher". Did you mean "dead-matcher"?\n',
    )
