"""Stage 6."""

from temporalio import activity

from activities.stage import seconds_trying, stage
from onereply.errors import TryLater
from onereply.runtime import Runtime
from onereply.turn.deliver import deliver, give_up
from onereply.turn.persist import persist
from onereply.turn.types import Delivery, Ending, Report

_PATIENCE = 600
_LEAST_ATTEMPTS = 5


class FinishActivities:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @stage("deliver_reply")
    async def deliver_reply(self, job: Delivery) -> Ending | None:
        try:
            return await deliver(self._runtime, job)
        except TryLater as error:
            wait = error.after or 0
            tried = activity.info().attempt >= _LEAST_ATTEMPTS and seconds_trying() + wait > _PATIENCE
            if tried or wait > _PATIENCE:
                return await give_up(self._runtime, job, str(error))
            raise

    @stage("record_turn")
    async def record_turn(self, report: Report) -> None:
        await persist(self._runtime, report)
