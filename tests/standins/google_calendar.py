"""Google's token endpoint and Calendar v3 events, refusing what they refuse."""

import json
import re
import uuid
from datetime import datetime, timedelta
from functools import cache
from urllib.parse import parse_qs

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, Response

ACCOUNT = "bookings@clinic.iam.gserviceaccount.com"
SCOPES = {f"https://www.googleapis.com/auth/{name}" for name in ("calendar", "calendar.events")}


@cache
def _key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def error(status, reason, domain="global"):
    body = {"code": status, "message": reason, "errors": [{"domain": domain, "reason": reason}]}
    return JSONResponse({"error": body}, status)


def _moment(at):
    return datetime.fromisoformat(at["dateTime"] if "dateTime" in at else at["date"] + "T00:00:00Z")


def _instances(event):
    """Only `RRULE:FREQ=WEEKLY;COUNT=n`, which is enough to tell whether instances were asked for."""
    if "recurrence" not in event:
        yield event
        return
    for week in range(int(event["recurrence"][0].removeprefix("RRULE:FREQ=WEEKLY;COUNT="))):
        shifted = {end: _moment(event[end]) + timedelta(weeks=week) for end in ("start", "end")}
        yield {"id": f"{event['id']}_{week}", **{k: {"dateTime": v.isoformat()} for k, v in shifted.items()}}


class GoogleCalendarStandin:
    """`calendars` holds those shared with the account. `failures` go out first. Set `url` once served."""

    PAGE = 2

    def __init__(self):
        self.app = FastAPI()
        self.url = ""
        self.calendars = {}
        self.tokens = set()
        self.failures = []
        self.app.post("/token")(self._token)
        path = "/calendar/v3/calendars/{calendar}/events"
        self.app.api_route(path, methods=["GET", "POST"])(self._events)
        self.app.api_route(path + "/{event}", methods=["PATCH", "DELETE"])(self._events)

    def key_file(self):
        pem = _key().private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        account = {"type": "service_account", "client_email": ACCOUNT, "private_key_id": "1"}
        return json.dumps(account | {"private_key": pem.decode(), "token_uri": f"{self.url}/token"})

    def add(self, calendar, start, end, **more):
        kind = "dateTime" if "T" in start else "date"
        event = {"id": uuid.uuid4().hex, "start": {kind: start}, "end": {kind: end}, **more}
        self.calendars[calendar][event["id"]] = event

    def live(self, calendar):
        return [each for each in self.calendars[calendar].values() if each.get("status") != "cancelled"]

    async def _token(self, request: Request):
        form = {name: values[0] for name, values in parse_qs((await request.body()).decode()).items()}
        if form.get("grant_type") != "urn:ietf:params:oauth:grant-type:jwt-bearer":
            return JSONResponse({"error": "unsupported_grant_type"}, 400)
        try:
            claims = jwt.decode(
                form["assertion"],
                _key().public_key(),
                ["RS256"],
                audience=f"{self.url}/token",
                issuer=ACCOUNT,
            )
        except jwt.InvalidTokenError:
            return JSONResponse({"error": "invalid_grant"}, 400)
        if claims["exp"] - claims["iat"] > 3600 or SCOPES.isdisjoint(claims["scope"].split()):
            return JSONResponse({"error": "invalid_scope"}, 400)
        self.tokens.add(token := uuid.uuid4().hex)
        return {"access_token": token, "expires_in": 3599, "token_type": "Bearer"}

    async def _events(self, request: Request, calendar: str, event: str = ""):
        if request.headers.get("authorization", "").removeprefix("Bearer ") not in self.tokens:
            return error(401, "authError")
        if self.failures:
            return self.failures.pop(0)
        events = self.calendars.get(calendar)
        if events is None or (event and event not in events):
            return error(404, "notFound")
        if request.method == "GET":
            return self._list(calendar, request.query_params)
        if request.method == "DELETE":
            if events[event].get("status") == "cancelled":
                return error(410, "deleted")
            events[event]["status"] = "cancelled"
            return Response(status_code=204)
        body = events.get(event, {}) | await request.json()
        if "attendees" in body:
            return error(403, "forbiddenForServiceAccounts", "calendar")
        if not re.fullmatch("[a-v0-9]{5,1024}", body["id"]) or not _moment(body["start"]).tzinfo:
            return error(400, "invalid")
        if not event and body["id"] in events:
            return error(409, "duplicate")
        events[body["id"]] = body
        return body

    def _list(self, calendar, query):
        low, high = (datetime.fromisoformat(query[name]) for name in ("timeMin", "timeMax"))
        if not (low.tzinfo and high.tzinfo and low < high) or int(query.get("maxResults", 250)) > 2500:
            return error(400, "badRequest")
        found = []
        for event in self.live(calendar):
            met = [e for e in _instances(event) if _moment(e["end"]) > low and _moment(e["start"]) < high]
            found += met if query.get("singleEvents") == "true" else [event] * bool(met)
        # A page may hold fewer events than were asked for.
        skip = int(query.get("pageToken", 0))
        more = {"nextPageToken": str(skip + self.PAGE)} if len(found) > skip + self.PAGE else {}
        return {"kind": "calendar#events", "items": found[skip : skip + self.PAGE], **more}
