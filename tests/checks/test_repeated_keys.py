"""A key that is given twice, outside a settings file's `hooks`."""

import pytest

from tests.support import CLAUDE

STOP = '"Stop": [{"hooks": [{"type": "command", "command": "date"}]}]'
ENTRY = f'{{"name": "a", "source": "./", "hooks": {{{STOP}, "Stop": []}}}}'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (CLAUDE, '{"permissions": {"deny": ["Read(.env)"], "deny": ["Bash(rm *)"]}}'),
        (CLAUDE, '{"permissions": {"deny": ["Read(.env)"]}, "permissions": {}}'),
        (
            "project/.claude-plugin/marketplace.json",
            f'{{"name": "m", "owner": {{"name": "o"}}, "plugins": [{ENTRY}]}}',
        ),
    ],
)
def test_it_is_reported(box, name, text):
    assert [each["code"] for each in box.findings(name, text)] == ["duplicate-key"]
