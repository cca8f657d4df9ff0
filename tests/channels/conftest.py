import contextlib

import pytest

from tests.channels.desk import STANDINS, open_desk


@pytest.fixture
async def connect(runtime, site):
    """Gives the site a published agent and a channel of a kind, served by its stand-in."""
    async with contextlib.AsyncExitStack() as stack:

        async def connect(kind, agent=None, **settings):
            return await stack.enter_async_context(
                open_desk(runtime, site, STANDINS[kind](), agent, **settings)
            )

        yield connect


@pytest.fixture(params=STANDINS)
async def desk(request, connect):
    return await connect(request.param)
