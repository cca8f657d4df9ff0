"""How activities are run. Each is retried without end until it says otherwise itself."""

from datetime import timedelta
from typing import TypedDict

from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError


class Options(TypedDict):
    start_to_close_timeout: timedelta
    heartbeat_timeout: timedelta
    retry_policy: RetryPolicy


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


def cause_of(error: ActivityError) -> str:
    return (error.cause.type if isinstance(error.cause, ApplicationError) else None) or "an unknown error"
