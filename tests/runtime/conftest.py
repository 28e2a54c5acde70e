import pytest

from tests.support import ABACUS_USER, CLAUDE_USER


@pytest.fixture
def start(box, editor):
    """Opens a conversation whose user-level file holds `config`."""

    async def start(config, host="abacus", **params):
        box.write(ABACUS_USER if host == "abacus" else CLAUDE_USER, config)
        return await editor.conversation(host, **params)

    return start
