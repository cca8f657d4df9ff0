"""What a tenant has connected."""

from typing import Any

from pydantic import BaseModel


class Connection(BaseModel, extra="allow"):
    kind: str


def parse_connection(body: dict[str, Any]) -> Connection:
    return Connection.model_validate(body)
