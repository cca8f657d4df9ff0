"""Stage 5."""

from activities.stage import stage
from onereply.runtime import Runtime
from onereply.turn.execute import execute
from onereply.turn.types import Execution, Outcome


class ExecuteActivities:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @stage("run_skill")
    async def run_skill(self, job: Execution) -> Outcome:
        return await execute(self._runtime, job)
