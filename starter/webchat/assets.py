"""The chat's scripts and styles, and the WordPress plug-in."""

import io
import zipfile
from functools import cache
from pathlib import Path

from fastapi import Request, Response
from fastapi.staticfiles import StaticFiles

PLUGIN = "onereply-chat"
_HERE = Path(__file__).parent
_FILES = StaticFiles(directory=_HERE / "static")


async def asset(request: Request, name: str) -> Response:
    response = await _FILES.get_response(name, request.scope)
    # Browsers ask each time, so that an upgrade never runs half old and half new scripts.
    response.headers.update({"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"})
    return response


@cache
def plugin_zip() -> bytes:
    """WordPress expects one folder in the archive, named as the plug-in is."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted((_HERE / "wordpress").iterdir()):
            archive.write(path, f"{PLUGIN}/{path.name}")
    return packed.getvalue()
