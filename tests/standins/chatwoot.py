"""Chatwoot as an agent bot meets it, and LiveDesk, which shares its vocabulary."""

import base64
import json
import re
import time
from datetime import UTC, datetime

from starlette.responses import JSONResponse

from tests.standins.chat import ChatStandin, Signed, fresh_number, sha256_hmac


class ChatwootStandin(ChatStandin):
    limit, handover = 4096, "toggle_status"

    def __init__(self):
        super().__init__()
        self.secrets = {"access_token": "bot-token", "signing_secret": "signing-secret"}
        self.settings = {"kind": "chatwoot", "account_id": 1}
        self.status = "pending"

    def message(self, text, **changes):
        return {
            "event": "message_created",
            "id": fresh_number(),
            "content": text,
            "message_type": "incoming",
            "private": False,
            "created_at": datetime.now(UTC).isoformat(),
            "sender": {"id": 8, "name": "Ana"},
            "account": {"id": 1},
            "conversation": {"id": 27, "status": self.status},
        } | changes

    def staff_message(self, text, **changes):
        return self.message(text, message_type="outgoing", sender={"id": 2, "type": "user"}, **changes)

    def move(self, status):
        self.status = status
        return {"event": "conversation_status_changed", "id": 27, "status": status}

    def sign(self, body, secret=None, ago=0):
        raw, at = json.dumps(body).encode(), str(int(time.time() - ago))
        signature = sha256_hmac(secret or self.secrets["signing_secret"], f"{at}.".encode() + raw)
        return Signed(raw, {"X-Chatwoot-Timestamp": at, "X-Chatwoot-Signature": f"sha256={signature}"})

    async def handle(self, request, body):
        if request.headers.get("api_access_token") != self.secrets["access_token"]:
            return JSONResponse({"error": "Invalid Access Token"}, 401)
        action = request.url.path.removeprefix("/api/v1/accounts/1/conversations/27/")
        if action == "toggle_status":
            self.status = body["status"]
            return JSONResponse({"payload": {"success": True}})
        if action == "messages" and body["message_type"] == "outgoing":
            return self._send(body)
        return JSONResponse({"error": "Resource could not be found"}, 404)

    def _send(self, body):
        if not 0 < len(body["content"]) <= self.limit or re.search(r"\{[{%]", body["content"]):
            return self.refuse(422, {"error": "Content is invalid"})
        return self.take(body["content"], [], body, lambda id: {"id": int(id)})


class LiveDeskStandin(ChatwootStandin):
    handover = None

    def __init__(self):
        super().__init__()
        self.secrets = {"api_key": "key", "api_secret": "secret", "webhook_token": "webhook-token"}
        self.settings = {"kind": "livedesk"}

    def sign(self, body, secret=None):
        return Signed(json.dumps(body).encode(), {}, f"?token={secret or self.secrets['webhook_token']}")

    async def handle(self, request, body):
        if request.headers.get("authorization") != "Basic " + base64.b64encode(b"key:secret").decode():
            return JSONResponse({}, 401)
        return (
            self._send(body)
            if request.url.path == "/api/v2/accounts/conversations/27/messages"
            else JSONResponse({}, 404)
        )
