"""How activities are run. Each is retried without end until it says otherwise itself."""

from datetime import timedelta
from typing import TypedDict

from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError, FailureError


class LocalOptions(TypedDict):
    start_to_close_timeout: timedelta
    retry_policy: RetryPolicy


class Options(LocalOptions):
    heartbeat_timeout: timedelta


def _options(longest_wait: int) -> Options:
    return Options(
        # Each activity bounds its own calls. It is the heartbeat that finds a dead worker.
        start_to_close_timeout=timedelta(minutes=30),
        heartbeat_timeout=timedelta(seconds=4),
        retry_policy=RetryPolicy(
            initial_interval=timedelta(milliseconds=250), maximum_interval=timedelta(seconds=longest_wait)
        ),
    )


PROMPTLY = _options(longest_wait=5)
"""For what a customer is waiting for."""
PATIENTLY = _options(longest_wait=120)
IN_PROCESS = LocalOptions(start_to_close_timeout=timedelta(minutes=2), retry_policy=PROMPTLY["retry_policy"])

FAILED = (ActivityError, ApplicationError)
"""How an activity that has given up is raised: a local one's error comes unwrapped."""


def cause_of(error: FailureError) -> str:
    cause = error.cause if isinstance(error, ActivityError) else error
    return (cause.type if isinstance(cause, ApplicationError) else None) or "an unknown error"
