"""The public web chat."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response

from starter.webchat.assets import asset

router = APIRouter(include_in_schema=False)


@router.get("/chat/static/{name}.{suffix}")
async def chat_asset(
    request: Request, name: Annotated[str, Path(pattern="^[a-z]+$")], suffix: str
) -> Response:
    return await asset(request, f"{name}.{suffix}")
