"""Stage 6, first half: the reply, together with the ticket or the question that it speaks of."""

import time
from datetime import datetime
from typing import TYPE_CHECKING

from onereply import outbox
from onereply.agent import Agent
from onereply.base import now
from onereply.errors import Superseded, Undeliverable
from onereply.messages import Button, Outgoing
from onereply.store import conversations, errands, tickets, turns
from onereply.store.db import AnyRow, Tx
from onereply.texts import line
from onereply.turn.ended import report_ended
from onereply.turn.types import Delivery, Ending, Turn

if TYPE_CHECKING:
    from onereply.runtime import Runtime


def reply_of(turn: Turn, ending: Ending, agent: Agent | None) -> Outgoing | None:
    if agent is None or ending.finish == "undeliverable":
        return None
    paragraphs = [
        *ending.receipts,
        ending.text,
        line(ending.line, agent, turn.language) if ending.line else "",
    ]
    buttons = []
    if hold := ending.hold:
        paragraphs += [hold.summary, line("confirm", agent, turn.language)]
        buttons = [
            Button(id=hold.button("yes"), title=line("yes", agent, turn.language)),
            Button(id=hold.button("no"), title=line("no", agent, turn.language)),
        ]
    if not (text := "\n\n".join(filter(None, paragraphs))):
        return None
    # A completed write is told even over staff's shoulder.
    late = ending.finish == "superseded"
    key = f"{turn.id}-{'receipt' if late else 'reply'}"
    return Outgoing(id=key, text=text, buttons=buttons, turn=turn.id, despite_takeover=late)


async def deliver(runtime: "Runtime", job: Delivery) -> Ending | None:
    """None if the turn ends as planned, else how it must end instead. Raises `TryLater`."""
    turn, ref = job.turn, job.turn.ref
    tenant = await runtime.directory.tenant(ref.tenant, turn.generation)
    agent = await runtime.directory.document(ref.tenant, turn.document) if turn.document else None
    reply = reply_of(turn, job.ending, agent)
    end = _End(job, reply, outbox.is_outside(tenant, ref.channel))
    try:
        if reply:
            fresh = None if end.outside else tenant
            await outbox.post(runtime, ref, reply, turn.since, end, tenant=fresh, drafted_at=turn.started_at)
        else:
            async with runtime.db.write(ref.tenant) as tx:
                conversation = await conversations.touch(tx, ref, turn.since)
                await end.before(tx)
                await end.after(tx, conversation, now())
    except Superseded:
        return Ending(finish="superseded")
    except Undeliverable as error:
        return Ending.bad("undeliverable", str(error))
    report_ended(runtime, ref, end.row)
    return None


async def give_up(runtime: "Runtime", job: Delivery, reason: str) -> Ending:
    await outbox.abandon(runtime, job.turn.ref, f"{job.turn.id}-reply", "failed")
    return Ending.bad("undeliverable", f"The channel kept failing: {reason}")


class _End(outbox.Companion):
    def __init__(self, job: Delivery, reply: Outgoing | None, outside: bool) -> None:
        self.turn, self.ending, self.reply, self.outside = job.turn, job.ending, reply, outside
        self.row: AnyRow | None = None
        self._start = time.perf_counter()

    async def before(self, tx: Tx) -> None:
        if reason := self.ending.ticket:
            done = self.ending.receipts
            await tickets.open_ticket(
                tx, self.turn.ref, self.turn.id, reason, "\n".join([self.ending.detail, *done])
            )

    async def after(self, tx: Tx, conversation: AnyRow, sent_at: datetime) -> None:
        turn, ending, key = self.turn, self.ending, self.turn.ref.key
        # Staff may have taken over while the question was on its way, which voids it.
        if ending.hold and self.reply and not conversations.held_since(conversation, turn.started_at):
            hold = ending.hold.model_copy(update={"question": self.reply.id, "asked_at": sent_at})
            await conversations.change(tx, key, hold=hold.model_dump(mode="json"))
        elif conversation.hold:
            await conversations.change(tx, key, hold=None)
        if self.outside and (ending.ticket or ending.finish == "handed_off"):
            await errands.schedule(tx, "channel_handover", turn.id, {"to": "staff"}, conversation=key)
        elapsed = round((time.perf_counter() - self._start) * 1000, 2)
        self.row = await turns.mark_delivered(
            tx, key, turn.id, conversation.seq, turn.started_at, ending.finish, elapsed
        )
