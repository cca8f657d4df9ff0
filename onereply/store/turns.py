"""Turn records. Delivery and persistence each write their half; a turn is listed once the halves agree."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Float, Index, Integer, String, bindparam, case, select

from onereply.store.db import AnyRow, Tx
from onereply.store.schema import Json, Timestamp, tenant_table
from onereply.store.scope import Upsert

turns = tenant_table(
    "turns",
    Column("conversation", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("seq", Integer, nullable=False),
    Column("started_at", Timestamp, nullable=False),
    # Delivery's half.
    Column("delivered_as", String),
    Column("finish_ms", Float),
    # Persistence's half. `record` is a `TurnRecord`.
    Column("finish", String),
    Column("agent", String),
    Column("channel", String),
    Column("duration_ms", Float),
    Column("record", Json),
    Index(None, "tenant", "conversation", "seq"),
    Index(None, "tenant", "started_at"),
)

ENDED = turns.c.finish == turns.c.delivered_as


def _half(*names: str) -> Upsert:
    # A retry must not renumber a turn that is already listed: it would be listed twice.
    return Upsert(
        turns, lambda new: {"seq": case((ENDED, turns.c.seq), else_=new.seq), **{n: new[n] for n in names}}
    )


_DELIVERED = _half("delivered_as", "finish_ms")
_RECORDED = _half("finish", "agent", "channel", "duration_ms", "record")
_HERE = (turns.c.conversation == bindparam("key"), ENDED)
_GET = select(turns).where(*_HERE, turns.c.id == bindparam("turn"))
_LIST = (
    select(turns)
    .where(*_HERE, turns.c.seq > bindparam("after"))
    .order_by(turns.c.seq)
    .limit(bindparam("limit"))
)


async def mark_delivered(
    tx: Tx, key: str, turn: str, seq: int, started_at: datetime, finish: str, finish_ms: float
) -> None:
    await tx.execute(
        _DELIVERED,
        conversation=key,
        id=turn,
        seq=seq,
        started_at=started_at,
        delivered_as=finish,
        finish_ms=finish_ms,
    )


async def put_record(tx: Tx, key: str, turn: str, seq: int, started_at: datetime, **half: Any) -> None:
    await tx.execute(_RECORDED, conversation=key, id=turn, seq=seq, started_at=started_at, **half)


async def get_turn(tx: Tx, key: str, turn: str) -> AnyRow | None:
    return await tx.first(_GET, key=key, turn=turn)


async def list_turns(tx: Tx, key: str, after: int = 0, limit: int = 100) -> Sequence[AnyRow]:
    return await tx.all(_LIST, key=key, after=after, limit=limit)
