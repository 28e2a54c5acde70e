"""A hook file as people really save it gives the same findings, and is fixed in the same form."""

import codecs
import re

import pytest

from hook_lsp.base.files import decode
from hook_lsp.checks.codes import CODES
from hook_lsp.checks.codes.model import text_of

FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "tabs": lambda text: re.sub(r"(?m)^(?:  )+", lambda indent: "\t" * (len(indent[0]) // 2), text).encode(),
    "utf-16": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "non-latin": lambda text: text.replace("{", '{"description": "Привет 世界 🪝 \u2028",', 1).encode(),
}
REJECTED_MARKS = {
    **dict.fromkeys(
        ("invalid-manifest", "outside-plugin", "replaced-hooks", "undeclared-option"), ("bom", "utf-16")
    ),
    "missing-hook-file": ("utf-16",),
}
"""In these examples, Claude Code rejects a plugin's hook file with any mark, or its manifest in UTF-16."""
EVERY_CODE = pytest.mark.parametrize("code", CODES.values(), ids=list(CODES))


def save(box, code, folder, form=str.encode):
    for name, content in code.wrong.items():
        text = text_of(content)
        path = box.write(f"{folder}/{name}", form(text) if name.endswith(".json") else text.encode())
        path.chmod(code.modes.get(name, 0o755 if text.startswith("#!") else 0o644))
    return box.root / folder


def marked(box, finding):
    lines = re.split(r"\r?\n", decode((box.project / finding["path"]).read_bytes()))
    return lines[finding["line"] - 1][finding["column"] - 1 : finding["endColumn"] - 1]


def findings(box, path, folder):
    """Each with the text that it marks, since columns may rightly differ."""
    return [
        (
            each["code"],
            each["severity"],
            each["line"],
            marked(box, each),
            each["message"].replace(str(box.root / folder), ""),
            each["fixes"],
        )
        for each in box.findings(path)
    ]


@EVERY_CODE
def test_every_form_gives_the_same_findings(box, code):
    clean = findings(box, save(box, code, "clean"), "clean")
    assert clean
    for name, form in FORMS.items():
        has_mark = name == "bom" or name.startswith("utf-16")
        found = findings(box, save(box, code, name, form), name)
        if has_mark and next(iter(code.wrong)).startswith((".gemini/", ".github/")):
            assert found[0][:2] == ("syntax-error", "error"), name  # their hosts read plain UTF-8 alone
        elif name.startswith(REJECTED_MARKS.get(code.name, ())):
            assert any(each[0] == "syntax-error" and "byte order mark" in each[4] for each in found), name
        else:
            assert found == clean, name


@EVERY_CODE
def test_a_folder_with_spaces_gives_the_same_findings(box, code):
    folder = "My Projects/проект (1)"
    clean, spaced = (findings(box, save(box, code, each), each) for each in ("clean", folder))
    if code.name == "unquoted-variable":  # here it really breaks
        assert [(each[0], each[1] != "information") for each in spaced] == [(code.name, True)]
    else:
        assert spaced == clean


@pytest.mark.parametrize("name", FORMS)
def test_fix_keeps_the_form(box, name):
    right = '{\n  "hooks": {\n    "Stop": [\n      {\n        "hooks": []\n      }\n    ]\n  }\n}\n'
    wrong = right.replace("Stop", "stop").replace("[]", "[],")
    path = box.write("project/.claude/settings.json", FORMS[name](wrong))
    assert box.cli("check", "--fix").code == 0
    assert path.read_bytes() == FORMS[name](right)


@pytest.mark.parametrize("name", ["bom", "crlf"])
def test_frontmatter_is_checked_and_fixed_in_each_form_that_the_host_reads(box, name):
    wrong = (
        "---\ndescription: Привет 🪝\nhooks:\n  stop:\n    - hooks:\n"
        "        - type: command\n          command: date\n---\n# Skill\n"
    )
    path = box.write("project/.claude/skills/a/SKILL.md", FORMS[name](wrong))
    assert [each[:4] for each in findings(box, path, "project")] == [("unknown-event", "error", 4, "stop")]
    assert box.cli("check", "--fix").code == 0
    assert path.read_bytes() == FORMS[name](wrong.replace("stop", "Stop"))
