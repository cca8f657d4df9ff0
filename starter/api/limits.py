"""Refuses a body that is too large or too deeply nested, before anything parses it."""

import re

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from onereply.errors import Invalid, OneReplyError, TooLarge
from starter.api.errors import respond

MAX_DEPTH = 64
_MB = 1_000_000
_UPLOADS = re.compile(r"/knowledge/|/(messages|media)$")
_STRINGS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_MAX_BRACKETS = 400_000


def limit_for(path: str) -> int:
    if path.startswith("/webhooks/"):
        return 4 * _MB
    return 30 * _MB if _UPLOADS.search(path) else 2 * _MB


def nests_too_deeply(body: bytes) -> bool:
    if body.count(b"[") + body.count(b"{") <= MAX_DEPTH:
        return False
    depth, brackets = 0, _STRINGS.sub(b"", body).translate(None, _NOT_BRACKETS)
    for bracket in brackets[:_MAX_BRACKETS]:
        depth += 1 if bracket in b"[{" else -1
        if depth > MAX_DEPTH:
            return True
    return len(brackets) > _MAX_BRACKETS


class BodyLimits:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self._app(scope, receive, send)
        try:
            pending = [await _read(scope, receive)]
        except OneReplyError as error:
            return await respond(error)(scope, receive, send)

        async def again() -> Message:
            return pending.pop() if pending else await receive()

        return await self._app(scope, again, send)


async def _read(scope: Scope, receive: Receive) -> Message:
    limit, headers, body = limit_for(scope["path"]), dict(scope["headers"]), bytearray()
    too_large = TooLarge(f"The body is larger than this route's limit of {limit // _MB} MB.")
    if int(headers.get(b"content-length", 0)) > limit:
        raise too_large
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > limit:
            raise too_large
        if not message.get("more_body"):
            whole = bytes(body)
            if "/knowledge/" not in scope["path"] and whole.lstrip()[:1] in b"[{" and nests_too_deeply(whole):
                raise Invalid(
                    f"JSON may nest at most {MAX_DEPTH} deep, in at most {_MAX_BRACKETS // 2} objects."
                )
            return {"type": "http.request", "body": whole}
    return message
