"""The settings of web chat. Its replies are read from the store, so it has no sender."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from onereply.base import Text
from onereply.channels.adapter import ChannelConfig
from onereply.settings import Settings

_DEFAULT_PORTS = {"http": 80, "https": 443}


def _origin(site: str) -> str:
    """As a browser sends it, from an address as people paste it."""
    if (site := site.strip()) == "*":
        return site
    parts = urlsplit(site if "://" in site else f"https://{site}")
    host = (parts.hostname or "").encode("idna").decode()
    if (
        parts.scheme not in _DEFAULT_PORTS
        or not host
        or set(host) - set("abcdefghijklmnopqrstuvwxyz0123456789-_.:")
    ):
        raise ValueError("must be a site's address such as https://example.com, or *")
    port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"


class Web(ChannelConfig):
    kind: Literal["web"]
    allowed_origins: list[Annotated[str, Field(max_length=300), AfterValidator(_origin)]] = Field(
        [], max_length=100
    )
    title: Annotated[Text, Field(max_length=200)] | None = None
    greeting: Annotated[Text, Field(max_length=2000)] | None = None
    messages_per_minute: int = Field(30, ge=1, le=100_000)

    def links(self, settings: Settings, tenant: str, name: str) -> dict[str, str | None]:
        return {"webhook_url": None, "share_url": settings.link(f"/chat/{tenant}/{name}")}
