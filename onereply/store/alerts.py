"""Hashed keys of the alerts that were raised, so that each cause alerts once."""

from sqlalchemy import Column, String

from onereply.base import now
from onereply.store.db import Tx
from onereply.store.schema import Timestamp, tenant_table
from onereply.store.scope import Upsert

raised = tenant_table(
    "raised_alerts", Column("id", String, primary_key=True), Column("at", Timestamp, nullable=False)
)

_CLAIM = Upsert(raised, returning=True)


async def claim(tx: Tx, alert: str) -> bool:
    """Whether this is the first time."""
    return await tx.first(_CLAIM, id=alert, at=now()) is not None
