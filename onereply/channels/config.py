"""How a tenant configures a channel."""

from typing import Any

from pydantic import BaseModel


class ChannelConfig(BaseModel, extra="allow"):
    kind: str
    agent: str


def parse_channel(body: dict[str, Any]) -> ChannelConfig:
    return ChannelConfig.model_validate(body)
