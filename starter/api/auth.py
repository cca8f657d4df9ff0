"""Who is calling, and what they may reach."""

import hmac
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from onereply.errors import Forbidden, Unauthorized
from onereply.runtime import Runtime
from onereply.store import keys
from onereply.store.db import EVERY_TENANT

_bearer = HTTPBearer(auto_error=False, description="The admin key, or a tenant's key.")


@dataclass(frozen=True)
class Caller:
    name: str
    role: str
    """`admin`, `owner` or `staff`."""
    tenant: str | None = None

    @property
    def admin(self) -> bool:
        return self.role == "admin"

    def require(self, tenant: str, *, staff: bool = False) -> None:
        if not self.admin and self.tenant != tenant:
            raise Forbidden("This key belongs to another tenant.")
        if self.role == "staff" and not staff:
            raise Forbidden("A staff key reaches only the inbox and the agenda.")

    def require_admin(self) -> None:
        if not self.admin:
            raise Forbidden("This needs the admin key.")


class Keyring:
    def __init__(self, runtime: Runtime) -> None:
        self._db, self._admin = runtime.db, keys.hashed(runtime.settings.admin_secret())

    async def holder(self, key_hash: str) -> Caller:
        if hmac.compare_digest(key_hash, self._admin):
            return Caller("admin", "admin")
        async with self._db.read(EVERY_TENANT) as tx:
            row = await keys.find_key(tx, key_hash)
        if row is None:
            raise Unauthorized("This key is unknown or revoked.")
        return Caller(row.name, row.role, row.tenant)


async def caller(
    request: Request, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Caller:
    if given is None:
        raise Unauthorized("Send a key as `Authorization: Bearer KEY`.")
    runtime: Runtime = request.app.state.runtime
    return await runtime.shared(Keyring).holder(keys.hashed(given.credentials))
