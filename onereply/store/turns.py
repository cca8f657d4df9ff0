"""Turn records. Delivery and persistence each write their half; a turn is listed once the halves agree."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Float, Index, Integer, String, and_, bindparam, case, select

from onereply.store.db import AnyRow, Tx
from onereply.store.messages import messages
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
        turns,
        lambda new: {"seq": case((ENDED, turns.c.seq), else_=new.seq), **{n: new[n] for n in names}},
        returning=True,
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


_reply = messages.alias("reply")
_OUTCOME = (
    select(turns.c.finish, _reply.c.text, _reply.c.extra)
    .select_from(messages)
    .join(turns, and_(turns.c.conversation == messages.c.conversation, turns.c.id == messages.c.turn))
    .outerjoin(
        _reply,
        and_(
            _reply.c.tenant == turns.c.tenant,
            _reply.c.conversation == turns.c.conversation,
            _reply.c.turn == turns.c.id,
            _reply.c.role == "agent",
            _reply.c.status == "sent",
        ),
    )
    .where(messages.c.conversation == bindparam("key"), messages.c.id == bindparam("message"), ENDED)
)


def topic(key: str) -> str:
    """Announced when one of the conversation's turns ends."""
    return f"ended:{key}"


async def _write(tx: Tx, half: Upsert, **values: Any) -> AnyRow:
    row = await tx.one(half, **values)
    if row.finish == row.delivered_as:
        tx.announce(topic(row.conversation))
    return row


async def outcome_of(tx: Tx, key: str, message: str) -> AnyRow | None:
    """The `finish` of the turn that covered a message, with its reply's `text` and `extra`, once it has ended."""
    return await tx.first(_OUTCOME, key=key, message=message)


async def mark_delivered(
    tx: Tx, key: str, turn: str, seq: int, started_at: datetime, finish: str, finish_ms: float
) -> AnyRow:
    return await _write(
        tx,
        _DELIVERED,
        conversation=key,
        id=turn,
        seq=seq,
        started_at=started_at,
        delivered_as=finish,
        finish_ms=finish_ms,
    )


async def put_record(tx: Tx, key: str, turn: str, seq: int, started_at: datetime, **half: Any) -> AnyRow:
    return await _write(tx, _RECORDED, conversation=key, id=turn, seq=seq, started_at=started_at, **half)


async def get_turn(tx: Tx, key: str, turn: str) -> AnyRow | None:
    return await tx.first(_GET, key=key, turn=turn)


async def list_turns(tx: Tx, key: str, after: int = 0, limit: int = 100) -> Sequence[AnyRow]:
    return await tx.all(_LIST, key=key, after=after, limit=limit)
