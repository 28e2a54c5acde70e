"""A short, seeded run of the fuzz properties, and the inputs that once took a parser minutes."""

import itertools
import json
import random
import subprocess
import sys

import pytest

from hook_lsp.syntax.json.edits import assign
from tests.stress import properties
from tests.support import ABACUS_USER, CLAUDE_USER, command, hooks, together

ODD = ["\0", "\ud800", "\ufeff", "\u2028", "\r\n", "\\", "é", "9" * 50]
SEEDS = {
    properties.json_text: (
        ['{"a": {"b": [{"c": "d\\n", "e": -1.5e3}]},\n  "new": [true, 1]\n}', "{a: 'b', // c\n}", "[1,2]"],
        [*"{}[],:\"' ", "null", "\\ud800", "\\u0000", "1e999", "NaN", "/*", "“"],
    ),
    properties.rule_and_call: (
        [
            'Bash(git *)\nA=1; git log "$A" > f && cat <<E\nx\nE',
            "Edit(/src/**/*.py)\nsrc/a/b.py",
            "WebFetch(domain:a.test)\nhttps://a.test:80/x",
            'Read(.env)\ncd a; bash -c "cat ../.e*" | tee -a x',
        ],
        [*"()[]{}*?~$`'\"|&;<>/ \n", "$(", "${", "sudo ", "env -S ", "eval ", "find -exec ", "rm ", "[[ "],
    ),
    properties.byte_stream: (
        ['Content-Length: 19\r\n\r\n{"id":1,"result":2}Content-Length: 30\n\n{"jsonrpc":"2.0","method":"a"}'],
        ["Content-Length: ", "\r\n\r\n", "\n", "1", "{", '"id":', '"error":', "NaN", " " * 9000],
    ),
}


def mutated(text, pieces, rng):
    for _ in range(rng.randint(0, 4)):
        start, source = rng.randint(0, len(text)), rng.randint(0, len(text))
        new = rng.choice(["", rng.choice(ODD), text[source : source + 8], *rng.choices(pieces, k=3)])
        text = text[:start] + new + text[start + rng.choice((0, 0, 1, 5)) :]
    return text.encode(errors="surrogatepass")


@pytest.mark.parametrize("holds", SEEDS, ids=lambda each: each.__name__)
def test_a_property_holds_for_mutated_input(holds):
    rng, (texts, pieces) = random.Random(1), SEEDS[holds]
    for _ in range(300):
        data = mutated(rng.choice(texts), pieces, rng)
        try:
            holds(data)
        except Exception as error:
            error.add_note(f"The input was {data!r}")
            raise


@pytest.mark.parametrize(
    ("old", "new"), [([], list(range(3000))), (list(range(3000)), [7]), ([True, 1], [1]), (True, 1)]
)
def test_assigning_takes_long_lists_and_tells_true_from_one(old, new):
    assert assign(json.dumps({"a": old}), ("a",), new) == json.dumps({"a": new})


def in_a_process(code, given):
    """One that does not end cannot be interrupted from inside."""
    done = subprocess.run(
        [sys.executable, "-c", code], input=json.dumps(given), capture_output=True, text=True, timeout=120
    )
    assert done.stderr == ""
    return json.loads(done.stdout)


def test_json_on_one_long_line_is_read_and_its_syntax_errors_are_bounded():
    size = 400_000
    valid = "[" + '"a\\n",' * (size // 6) + "1]"
    runs = [
        *(("", unit, "") for unit in ("a,", "'a',", '"a" ', "/*", "//\n", "\xa0", "1 ")),
        *(('"', unit, '"x') for unit in ("}", " ", ", ")),
        ('"', "}", ""),
        ("[", "1,", "1 " * 30),
    ]
    texts = [valid, *(start + unit * (size // len(unit)) + end for start, unit, end in runs)]
    code = (
        "import json, sys; from hook_lsp.syntax.json.parser import parse_json;"
        "print([len(parse_json(text).parse_errors) for text in json.load(sys.stdin)])"
    )
    none, *some = in_a_process(code, texts)
    assert (none, min(some) > 0, max(some) < 1100) == (0, True, True)


INTRICATE = {
    "list": "a && " * 30_000 + "a",
    "pipeline": "a | " * 50_000,
    "brackets": ")" * 200_000,
    "substitutions": "$(" * 3000 + "a" + ")" * 3000,
    "test": "[[ " + "! " * 3000 + "a ]]",
    "words": "cat" + " a" * 50_000,
    "wrappers": "watch " * 1500,
    "find": "find " + "-exec " * 1500,
    "folders": "cd a;" * 1500,
    "deep pattern": "cat " + "./" * 1500 + ".e*",
    "long pattern": "cat .e" + "*" * 5000,
    "text": "echo " + "a" * 300_000,
}


@pytest.mark.parametrize("line", INTRICATE.values(), ids=INTRICATE)
async def test_a_command_past_a_limit_meets_its_guards_and_is_put_to_the_user(box, editor, line):
    box.write(CLAUDE_USER, hooks("PreToolUse", command("echo guard >> ran", if_="Bash(git push *)")))
    talk = await editor.conversation("claude", permissionMode="bypassPermissions")
    assert not (await talk.authorize("Bash", line))["allowed"]
    assert ("past the limits" in editor.questions[0].message, box.ran()) == (True, ["guard"])


@pytest.mark.parametrize(
    ("tool", "arguments", "decided_by"),
    [
        ("Bash", {"command": "cat " + "a/" * 100_000}, "mode"),
        ("Bash", {"command": "cat '" + "[" * 200_000 + "'"}, "mode"),
        ("Bash", {"command": "echo {" + "," * 200_000}, "mode"),
        ("Bash", {"command": "cat > a <<'E'\n" + "f(a | b);\n" * 20_000 + "E"}, "mode"),
        ("Bash", {"command": "cat " + "./" * 5000 + ".env"}, "rule"),
        ("Edit", {"file_path": "a" * 100}, "mode"),
        ("Edit", {"file_path": "a" * 100 + "b"}, "rule"),
        ("Edit", {"file_path": "a/" * 100_000}, "user"),
        ("Glob", {"pattern": "a" * 200_000}, "mode"),
    ],
    ids=itertools.count(),
)
async def test_a_long_argument_is_judged(box, editor, tool, arguments, decided_by):
    box.write(ABACUS_USER, {"permissions": {"deny": ["Read(.env)", f"Edit({'*a' * 20}*b)"]}})
    talk = await editor.conversation(permissionMode="bypassPermissions")
    answer = await talk.authorize(tool, arguments)
    assert (answer["decidedBy"], answer["allowed"]) == (decided_by, decided_by == "mode")


def test_a_hook_past_a_limit_is_not_called_a_syntax_error(box):
    box.write(CLAUDE_USER, together(hooks("Stop", *(f"{line} true" for line in INTRICATE.values()))))
    findings = box.process("check", str(box.root / CLAUDE_USER), "--format", "json").json["findings"]
    assert "shell-syntax" not in [each["code"] for each in findings]
