from contextlib import AsyncExitStack

import pytest

from tests.agents.acp.rig import start_rig
from tests.support import ABACUS_USER


@pytest.fixture
async def start(box):
    """Starts the proxy with the user's settings, and takes it as far as `until` says."""
    async with AsyncExitStack() as stack:

        async def start(settings=None, *flags, name="puppet", host="abacus", until="turn", **session):
            if settings:
                box.write(ABACUS_USER, settings)
            rig = await stack.enter_async_context(start_rig(box, *flags, host=host))
            if until != "process":
                await rig.initialize(name)
            if until in ("session", "turn"):
                await rig.open(**session)
            if until == "turn":
                await rig.begin()
            return rig

        yield start
