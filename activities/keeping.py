"""A conversation's work outside its turns."""

from activities.stage import stage
from onereply.memory.extraction import extract
from onereply.messages import ConversationRef
from onereply.runtime import Runtime
from onereply.store import conversations, tickets
from onereply.turn.admission import park
from onereply.turn.types import Parcel, SetAside


class KeepingActivities:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @stage("park_messages")
    async def park_messages(self, parcel: Parcel) -> None:
        async with self._runtime.db.write(parcel.ref.tenant) as tx:
            await park(tx, parcel)

    @stage("set_aside")
    async def set_aside(self, job: SetAside) -> None:
        async with self._runtime.db.write(job.ref.tenant) as tx:
            await conversations.touch(tx, job.ref, job.since, numbers=0)
            await tickets.open_ticket(tx, job.ref, job.cause, "set_aside", job.detail)

    @stage("update_memory")
    async def update_memory(self, ref: ConversationRef) -> None:
        await extract(self._runtime, ref)
