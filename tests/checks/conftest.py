import json

import pytest

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.syntax.json.edits import apply
from tests.support import CLAUDE


@pytest.fixture
def alarms(box):
    """The codes of a file's errors and warnings."""

    def alarms(config, name=CLAUDE):
        return [
            each["code"] for each in box.findings(name, config) if each["severity"] in ("error", "warning")
        ]

    return alarms


@pytest.fixture
def after_fix(box):
    """The first group of a file after the first fix for `code`, which must leave no error or warning."""

    def after_fix(config, code, name=CLAUDE):
        path = box.write(name, config)
        source = identify(path, text := path.read_text())
        fix = next(each for each in check(load(source, text)).findings if each.code == code).fixes[0]
        text = apply(text, fix.edits)
        left = check(load(source, text)).findings
        assert [
            each.message for each in left if each.code == code or each.severity in ("error", "warning")
        ] == []
        return next(iter(json.loads(text)["hooks"].values()))[0]

    return after_fix
