import tomllib

import pytest

from hook_lsp.syntax.json.edits import apply
from hook_lsp.syntax.json.parser import parse_json
from hook_lsp.syntax.toml.edits import append_tables, inline
from hook_lsp.syntax.toml.parser import parse_toml

SAMPLE = '''\
# 😀 before the first key
title = "é\\t\\u00e9 \\"x\\""  # a comment
'odd key'.inner = 'C:\\dir'
long = """
one \\
   two
three"""
numbers = [1, 0x10, -2.5, [true], { a.b = "c" }]

[[hooks.Before]]
matcher = "x"

[other]

[[hooks.Before.hooks]]
command = "first"

[[hooks.Before]]
[[hooks.Before.hooks]]
command = "second"
'''


@pytest.mark.parametrize("text", [SAMPLE, SAMPLE.replace("\n", "\r\n"), f"\ufeff{SAMPLE}", SAMPLE.rstrip()])
def test_each_value_and_key_is_where_the_tree_says(text):
    tree = parse_toml(text)
    assert (tree.root.data(), tree.parse_errors) == (tomllib.loads(SAMPLE), ())
    for node in tree.root.walk():
        if node.key:
            assert list(tomllib.loads(f"{text[slice(*node.key.span)]} = 1")) == [node.name]
        if node.kind not in ("object", "array"):
            assert tomllib.loads(f"value = {text[slice(*node.span)]}")["value"] == node.value


def test_it_is_the_tree_that_json_gives():
    def form(tree):
        return [(each.path(), each.kind, each.value) for each in tree.root.walk()]

    as_json = '{"hooks": {"Stop": [{"hooks": [{"command": "x", "timeout": 5}]}]}}'
    as_toml = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ncommand = "x"\ntimeout = 5'
    assert form(parse_toml(as_toml)) == form(parse_json(as_json))


@pytest.mark.parametrize(
    ("key", "part", "written"),
    [("title", 'é "x', '\\u00e9 \\"x'), ("long", "two\nthree", "two\r\nthree"), ("long", "one", "one")],
)
def test_a_part_of_a_string_is_found_in_the_text(key, part, written):
    text = SAMPLE.replace("\n", "\r\n")
    node = parse_toml(text).root.get(key)
    start = node.text.index(part)
    assert text[slice(*node.part(start, start + len(part)))] == written


@pytest.mark.parametrize(
    "broken",
    ['b = "open', "b = bare", "b", "b = [1,\n  2\n  3]", "a = 2", 'b = "\\d"', "b = { c = 1", "b = [1"],
)
def test_one_broken_statement_is_one_error_and_the_rest_is_read(broken):
    tree = parse_toml(f"[[t]]\na = 1\n{broken}\nz = 1\n[[t]]\na = 2\n")
    assert (len(tree.parse_errors), tree.root.data()) == (1, {"t": [{"a": 1, "z": 1}, {"a": 2}]})
    assert [each.damaged for each in tree.root.get("t").children] == [True, False]


def test_every_half_typed_state_gives_a_tree():
    for end in range(len(SAMPLE)):
        for text in (SAMPLE[:end], SAMPLE[:end] + SAMPLE[end + 1 :]):
            tree = parse_toml(text)
            assert tree.root is not None
            assert all(0 <= each.span.start <= each.span.end <= len(text) for each in tree.parse_errors)


@pytest.mark.parametrize("value", ["[" * 5000, "[" * 150 + "]" * 150, "9" * 5000], ids=len)
def test_text_past_a_limit_is_not_checked(value):
    assert [each.kind for each in parse_toml(f"a = {value}").parse_errors] == ["not-checked"]


def test_any_value_is_written_so_that_it_reads_back_and_shows_what_it_holds():
    value = {"a b": ['it\'s "x"', "\\d", "\x1b[2J\x7f\u202e\n'''", "😀\U000e0001", 1e100, True], "": {}}
    assert tomllib.loads(f"v = {inline(value)}")["v"] == value
    assert inline(value).isprintable()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "v = 1\n\n[[t]]\na = 2\n"),
        ("# mine", "# mine\n\n[[t]]\na = 2\n"),
        ("[[t]]\r\n  a = 1\r\n\r\n", "[[t]]\r\n  a = 1\r\n\r\n[[t]]\r\n  a = 2\r\n"),
        ("t = []\n", "t = [\n  { a = 2 },]\n"),
        ("t = [\n  { a = 1 },\n]\n", "t = [\n  { a = 2 },\n  { a = 1 },\n]\n"),
    ],
)
def test_a_table_is_added_in_the_style_of_the_file(before, after):
    assert apply(before, [append_tables(before, "t", [{"a": 2}], "v = 1\n")]) == after


def test_a_long_list_is_spread():
    item = "x" * 60
    assert append_tables("", "t", [{"a": [item, item]}]).text.endswith(
        f'a = [\n  "{item}",\n  "{item}",\n]\n'
    )
