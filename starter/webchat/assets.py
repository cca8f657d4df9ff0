"""The chat's scripts and styles."""

from pathlib import Path

from fastapi import Request, Response
from fastapi.staticfiles import StaticFiles

_FILES = StaticFiles(directory=Path(__file__).parent / "static")


async def asset(request: Request, name: str) -> Response:
    response = await _FILES.get_response(name, request.scope)
    # Browsers ask each time, so that an upgrade never runs half old and half new scripts.
    response.headers.update({"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"})
    return response
