"""Stages 2 and 3, and the media that they wait for."""

from activities.stage import stage
from onereply.media.reading import read_message
from onereply.runtime import Runtime
from onereply.turn.context import load_context
from onereply.turn.material import Material
from onereply.turn.types import Admission, Context, Housekeeping, MediaToRead


class ContextActivities:
    def __init__(self, runtime: Runtime, search_attributes: bool) -> None:
        self._runtime = runtime
        self._housekeeping = Housekeeping(
            idle_close=runtime.settings.idle_close,
            memory_delay=runtime.settings.memory_delay,
            search_attributes=search_attributes,
        )

    @stage("load_context")
    async def load_context(self, request: Admission) -> Context:
        context = await load_context(self._runtime, request)
        context.housekeeping = self._housekeeping
        return context

    @stage("read_media")
    async def read_media(self, job: MediaToRead) -> None:
        pinned = await self._runtime.shared(Material).pinned(job.turn)
        await read_message(self._runtime, pinned.tenant, pinned.agent, job.turn.ref, job.message)
