"""The kinds of channel. A new one is a module with a `Service`, and a line here."""

from functools import cache
from pkgutil import resolve_name

from onereply.base import nearest
from onereply.channels.adapter import ChannelConfig
from onereply.errors import Invalid

__all__ = ["KINDS", "ChannelConfig", "parse_channel"]

KINDS = {
    "web": "onereply.channels.web:Web",
    "whatsapp": "onereply.channels.whatsapp.channel:WhatsApp",
    "telegram": "onereply.channels.telegram:Telegram",
    "slack": "onereply.channels.slack:Slack",
    "livechat": "onereply.channels.livechat:LiveChat",
    "chatwoot": "onereply.channels.chatwoot:Chatwoot",
    "livedesk": "onereply.channels.livedesk:LiveDesk",
    "webhook": "onereply.channels.webhook:Webhook",
}


@cache
def class_of(kind: str) -> type[ChannelConfig]:
    """Imported on first use, so that start-up pays only for the kinds in use."""
    found: type[ChannelConfig] = resolve_name(KINDS[kind])
    return found


def parse_channel(body: object) -> ChannelConfig:
    if not isinstance(body, dict) or not isinstance(body.get("kind"), str):
        raise Invalid(f"kind: a channel needs one of {', '.join(KINDS)}")
    kind = body["kind"].strip().lower()
    if kind not in KINDS:
        raise Invalid(f"kind: unknown kind of channel; did you mean '{nearest(kind[:64], list(KINDS))}'?")
    return class_of(kind).parse({**body, "kind": kind})
