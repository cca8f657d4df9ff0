"""A turn has ended once both halves of its last stage agree on how."""

from typing import TYPE_CHECKING

from onereply.messages import ConversationRef
from onereply.store.db import AnyRow
from onereply.telemetry.metrics import Metrics
from onereply.telemetry.traces import Traces
from onereply.turn.record import TurnRecord

if TYPE_CHECKING:
    from onereply.runtime import Runtime


def record_of(row: AnyRow) -> TurnRecord:
    """The stored record, with the time that its delivery took."""
    record = TurnRecord.model_validate(row.record)
    for span in record.spans:
        if span.stage == "finish":
            span.ms = row.finish_ms
    record.timings_ms |= {"finish": row.finish_ms, "total": round(row.duration_ms + row.finish_ms, 2)}
    return record


def report_ended(runtime: "Runtime", ref: ConversationRef, row: AnyRow | None) -> None:
    """Each half calls this, and it acts for the second."""
    if row and row.finish == row.delivered_as:
        record = record_of(row)
        runtime.shared(Metrics).turn_ended(ref, record)
        runtime.shared(Traces).turn_ended(ref, record)
