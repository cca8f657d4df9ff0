"""Every message of a conversation, and which turn has claimed it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Index, Integer, String, Text, bindparam, case, delete, func, select, update

from onereply.base import now
from onereply.messages import ConversationRef, DebugOptions, Message, Outgoing
from onereply.store.db import AnyRow, Tx
from onereply.store.schema import Json, Timestamp, tenant_table
from onereply.store.scope import Upsert

messages = tenant_table(
    "messages",
    Column("conversation", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("seq", Integer, nullable=False),
    # `customer`, `agent`, `staff`, or `notice` for the runtime's word to the agent, which is never listed.
    Column("role", String, nullable=False),
    Column("customer", String),
    Column("text", Text, nullable=False),
    # Theirs: `attachments`, `button` and debug options. Ours: `buttons`.
    Column("extra", Json, nullable=False),
    # What each attachment was read as.
    Column("readings", Json),
    Column("turn", String),
    # Theirs: `waiting`, `parked` (its workflow no longer carries it) or `claimed`.
    # Ours: `sending`, `sent`, `failed` or `dropped`.
    Column("status", String, nullable=False),
    Column("sent_at", Timestamp),
    Column("at", Timestamp, nullable=False),
    Index(None, "tenant", "conversation", "seq"),
    Index(None, "tenant", "conversation", "status"),
    Index(None, "tenant", "conversation", "turn"),
)

_HERE = messages.c.conversation == bindparam("key")
_THIS = (_HERE, messages.c.id == bindparam("message"))
_ADD = Upsert(messages, lambda new: {"status": messages.c.status}, returning=True)
_CLAIM = Upsert(
    messages,
    lambda new: {
        "turn": func.coalesce(messages.c.turn, new.turn),
        "status": case((messages.c.status.in_(["waiting", "parked"]), new.status), else_=messages.c.status),
    },
    returning=True,
)
_GET = select(messages).where(*_THIS)
_CHANGE = update(messages).where(*_THIS)
_OF_TURN = select(messages).where(_HERE, messages.c.turn == bindparam("turn")).order_by(messages.c.seq)
_UNREAD = (_HERE, messages.c.status.in_(["waiting", "parked"]))
_COUNT_UNREAD = select(func.count()).select_from(messages).where(*_UNREAD)
_LISTED = (
    select(messages)
    .where(_HERE, messages.c.seq > bindparam("after"), messages.c.role != "notice")
    .where((messages.c.role != "agent") | (messages.c.status == "sent"))
    .order_by(messages.c.seq)
    .limit(bindparam("limit"))
)


def _theirs(ref: ConversationRef, message: Message, seq: int) -> dict[str, Any]:
    extra = {"attachments", "button", *(DebugOptions.model_fields if ref.debug else ())}
    return {
        "conversation": ref.key,
        "id": message.id,
        "seq": seq,
        "role": "notice" if message.notice else "customer",
        "customer": message.customer or ref.conversation,
        "text": message.text,
        "extra": message.model_dump(mode="json", include=extra, exclude_defaults=True),
        "sent_at": message.sent_at,
        "at": message.received_at or now(),
    }


async def add_theirs(tx: Tx, ref: ConversationRef, message: Message, seq: int) -> AnyRow:
    """The stored message, which is an earlier copy if its `seq` differs."""
    return await tx.one(_ADD, **_theirs(ref, message, seq), status="waiting")


async def claim(tx: Tx, ref: ConversationRef, message: Message, seq: int, turn: str | None) -> AnyRow:
    """Store the message if it is new, and give it to the turn, or park it, unless a turn already has it."""
    return await tx.one(
        _CLAIM, **_theirs(ref, message, seq), turn=turn, status="claimed" if turn else "parked"
    )


async def withdraw(tx: Tx, key: str, message: str) -> None:
    await tx.execute(delete(messages).where(*_THIS, messages.c.status == "waiting"), key=key, message=message)


async def add_ours(tx: Tx, key: str, message: Outgoing, seq: int, status: str) -> AnyRow:
    return await tx.one(
        _ADD,
        conversation=key,
        id=message.id,
        seq=seq,
        role="staff" if message.staff else "agent",
        text=message.text,
        extra=message.model_dump(mode="json", include={"buttons"}, exclude_defaults=True),
        turn=message.turn,
        status=status,
        at=now(),
    )


async def change(tx: Tx, key: str, message: str, /, **values: Any) -> None:
    await tx.execute(_CHANGE, key=key, message=message, **values)


async def get_message(tx: Tx, key: str, message: str) -> AnyRow | None:
    return await tx.first(_GET, key=key, message=message)


async def of_turn(tx: Tx, key: str, turn: str) -> Sequence[AnyRow]:
    return await tx.all(_OF_TURN, key=key, turn=turn)


async def with_status(tx: Tx, key: str, status: str, limit: int) -> Sequence[AnyRow]:
    query = select(messages).where(_HERE, messages.c.status == status).order_by(messages.c.seq)
    return await tx.all(query.limit(limit), key=key)


async def count_unread(tx: Tx, key: str) -> int:
    count: int = await tx.scalar(_COUNT_UNREAD, key=key)
    return count


async def list_messages(tx: Tx, key: str, after: int = 0, limit: int = 100) -> Sequence[AnyRow]:
    return await tx.all(_LISTED, key=key, after=after, limit=limit)


async def staff_wrote_since(tx: Tx, key: str, since: datetime) -> bool:
    query = select(messages.c.id).where(_HERE, messages.c.role == "staff", messages.c.at >= since).limit(1)
    return await tx.scalar(query, key=key) is not None
