import json
import random

import pytest

from hook_lsp.syntax.json.edits import apply, assign
from hook_lsp.syntax.json.parser import parse_json
from hook_lsp.syntax.lines import Lines
from tests.samples import RICH

ALPHABET = "ab \"\\/\n\t\x01é😀\u2028\ud800'{}[],:#"


def random_value(rng, depth=0):
    def text():
        return "".join(rng.choices(ALPHABET, k=rng.randrange(6)))

    match rng.randrange(6 if depth < 4 else 4):
        case 0:
            return rng.choice([True, False, None])
        case 1:
            return rng.choice([0, -1, 10**30, rng.random(), -1.5e-9])
        case 2 | 3:
            return text()
        case 4:
            return [random_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    return {text(): random_value(rng, depth + 1) for _ in range(rng.randrange(4))}


def random_json(rng):
    style = rng.choice(
        [{}, {"indent": 2}, {"indent": "\t"}, {"separators": (",", ":")}, {"separators": (" ,\r\n", "\n:\n")}]
    )
    return json.dumps(random_value(rng), ensure_ascii=rng.random() < 0.5, **style)


@pytest.mark.parametrize("seed", range(10))
def test_valid_json_reads_as_json_loads_reads_it(seed):
    rng = random.Random(seed)
    for text in (random_json(rng) for _ in range(300)):
        tree = parse_json(text)
        assert (tree.parse_errors, tree.root.data()) == ((), json.loads(text)), text
        for node in tree.root.walk():
            assert json.loads(text[node.start : node.end]) == node.data()


@pytest.mark.parametrize("seed", range(10))
def test_there_is_a_syntax_error_exactly_where_json_loads_fails(seed):
    rng = random.Random(seed)
    for _ in range(400):
        text = random_json(rng)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(["", *ALPHABET, "0", ".", "e", "-"]) + text[at + rng.randrange(2) :]
        try:
            json.loads(text)
            valid = True
        except ValueError:
            valid = not text.strip(" \t\r\n")
        tree = parse_json(text)
        assert (not tree.parse_errors) == valid, text
        assert all(
            0 <= parse_error.span.start <= parse_error.span.end <= len(text)
            for parse_error in tree.parse_errors
        )


def test_any_one_mark_dropped_or_doubled_is_one_syntax_error_nearby_and_the_rest_stays():
    text = json.dumps(RICH, indent=2)
    paths = [node.path() for node in parse_json(text).root.walk()]
    for at in (index for index, mark in enumerate(text) if mark in '{}[],:"'):
        for broken in (text[:at] + text[at + 1 :], text[: at + 1] + text[at:]):
            tree = parse_json(broken)
            if not tree.parse_errors:  # the mark was inside a string
                assert json.loads(broken)
                continue
            [parse_error] = tree.parse_errors
            assert abs(broken.count("\n", 0, parse_error.span.start) - broken.count("\n", 0, at)) <= 1
            if text[at] != '"':
                assert [node.path() for node in tree.root.walk()] == paths


@pytest.mark.parametrize(
    ("text", "marked", "after_fix"),
    [
        ('{"a": 1,}', ",", {"a": 1}),
        ('{"a": [1,\n]}', ",", {"a": [1]}),
        ('{"a": 1 "b": 2}', "1", {"a": 1, "b": 2}),
        ('{"a" 1}', '"a"', {"a": 1}),
        ('{\n  // why\n  "a": 1\n}', "// why", {"a": 1}),
        ('{"a": /* why */ 1}', "/* why */", {"a": 1}),
        ("{'a': 1}", "'a'", {"a": 1}),
        ("{“a”: 1}", "“a”", {"a": 1}),
        ("{a: 1}", "a", {"a": 1}),
        ('{"a": True}', "True", {"a": True}),
        ('{"a":\u00a01}', "\u00a0", {"a": 1}),
        (r'{"a": "C:\Users\bin"}', "\\", {"a": r"C:\Users\bin"}),
        ('{"a": ""$DIR"/x.sh"}', '"', {"a": '"$DIR"/x.sh'}),
        ('{"a": "echo "hi" twice", "b": 1}', '"', {"a": 'echo "hi" twice', "b": 1}),
        ('{"a": "x\ty"}', "\t", {"a": "x\ty"}),
        ('{"a": [1}', "1", {"a": [1]}),
        ('{"a": 1}}', "}", {"a": 1}),
    ],
)
def test_a_common_typo_is_marked_and_fixed(text, marked, after_fix):
    [parse_error] = parse_json(text).parse_errors
    assert text[parse_error.span.start : parse_error.span.end] == marked
    assert json.loads(apply(text, parse_error.edits)) == after_fix


def test_deep_nesting_is_refused():
    assert [parse_error.message for parse_error in parse_json("[" * 5000 + "]" * 5000).parse_errors] == [
        "The file is past hook-lsp's limit of 100 levels of nesting"
    ]


def test_a_part_of_a_string_is_found_behind_escapes():
    text = r'"\"\u00e9\ud83d\ude00 name"'
    node = parse_json(text).root
    span = node.part(node.text.index("name"), len(node.text))
    assert text[span.start : span.end] == "name"


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 9), ("utf-16", 4), ("utf-32", 3)])
def test_columns_count_the_units_of_the_encoding(encoding, column):
    text = "a\r\nb\r😀é\u2028x"
    lines = Lines(text, encoding)
    assert lines.position(text.index("x")) == (2, column)
    assert lines.offset(2, column) == text.index("x")
    assert (lines.offset(0, 99), lines.offset(9, 0)) == (1, len(text))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"z": 1}', '{"z": 1, "p": {"a": ["x"]}}'),
        (
            '{\r\n\t"p": {\r\n\t\t"b": 1\r\n\t}\r\n}',
            '{\r\n\t"p": {\r\n\t\t"b": 1,\r\n\t\t"a": [\r\n\t\t\t"x"\r\n\t\t]\r\n\t}\r\n}',
        ),
        ('{ "p" : { "a" : [ "w", "x", "y" ] } }', '{ "p" : { "a" : [ "x" ] } }'),
        ("", '{\n  "p": {\n    "a": [\n      "x"\n    ]\n  }\n}\n'),
    ],
)
def test_assigning_keeps_the_style(before, after):
    assert assign(before, ("p", "a"), ["x"]) == after
