"""Who owns a claim, across tenants. The tenant's generation comes along, which saves a query."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select

from onereply.store.db import AnyRow, Tx
from onereply.store.tenants import resources, tenants

_ALL = (
    select(resources.c.claim, resources.c.tenant, resources.c.name, tenants.c.generation)
    .join(tenants, tenants.c.tenant == resources.c.tenant)
    .where(resources.c.claim.is_not(None))
)
_OF = _ALL.where(resources.c.claim.in_(bindparam("claims", expanding=True)))


async def owners(tx: Tx, claims: list[str]) -> Sequence[AnyRow]:
    return await tx.all(_OF, claims=claims)


async def all_owners(tx: Tx) -> Sequence[AnyRow]:
    return await tx.all(_ALL)
