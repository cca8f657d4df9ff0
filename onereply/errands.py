"""What each kind of errand does. A kind is stored data, so it keeps its name."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from onereply.messages import ConversationRef, Message
from onereply.store import errands
from onereply.store.db import AnyRow, Tx
from onereply.tenant import Tenant

if TYPE_CHECKING:
    from onereply.runtime import Runtime

Handler = Callable[["Runtime", Tenant, AnyRow], Awaitable[datetime | None]]
"""It may raise `TryLater`, or return a time at which to be run again."""
NOTICE = "notice"

# By name, since these modules schedule errands themselves.
_HANDLERS = {
    "alert": "onereply.alerts:alert",
    "calendar_sync": "onereply.calendar.sync:push",
    "channel_handover": "onereply.channels.sending:handover",
    "customer_waiting": "onereply.alerts:customer_waiting",
    "follow_up": "onereply.followups.sending:send",
    "staff_message": "onereply.staff:send_message",
    "ticket_opened": "onereply.alerts:ticket_opened",
    "ticket_overdue": "onereply.alerts:ticket_overdue",
}


def handler(kind: str) -> Handler:
    found: Handler = resolve_name(_HANDLERS[kind])
    return found


async def notify(tx: Tx, ref: ConversationRef, message: Message) -> None:
    """Signal the conversation with the message once this transaction has committed."""
    payload = {"ref": ref.model_dump(), "message": message.model_dump(mode="json", exclude_defaults=True)}
    await errands.schedule(tx, NOTICE, f"{ref.key}/{message.id}", payload, conversation=ref.key)
