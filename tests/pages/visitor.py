"""A web channel, a site that embeds it, and what a visitor does in the chat."""

import contextlib

from playwright.async_api import expect
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from tests.standins.server import serve

HOSTILE_STYLE = "button, iframe, span, svg { display: none !important } * { color: red !important }"


async def web_channel(site, name="web", **settings):
    """Gives the share link."""
    return (await site.put(f"/channels/{name}", {"kind": "web", "agent": site.agent, **settings}))[
        "share_url"
    ]


@contextlib.asynccontextmanager
async def host_site(share_url):
    """A site on another origin, with hostile styles and a strict policy. Yields its address."""
    server = share_url.partition("/chat/")[0]
    page = f"""<!doctype html><html lang="en"><title>Clinic</title><link rel="icon" href="/style.css">
        <meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/style.css">
        <h1>Clinic</h1><script src="{server}/widget.js" data-chat="{share_url}" async></script>"""
    policy = {"Content-Security-Policy": f"default-src 'self'; script-src {server}; frame-src {server}"}
    routes = [
        Route("/", HTMLResponse(page, headers=policy)),
        Route("/style.css", Response(HOSTILE_STYLE, media_type="text/css")),
    ]
    async with serve(Starlette(routes=routes)) as url:
        yield url.replace("127.0.0.1", "localhost")


async def open_widget(page):
    """Gives the chat's frame."""
    await page.get_by_role("button", name="Open chat").click()
    return await (await page.locator("iframe").element_handle()).content_frame()


async def say(chat, text):
    await chat.get_by_role("textbox").fill(text)
    await chat.get_by_role("textbox").press("Enter")


async def shows(chat, *texts):
    """The conversation is exactly this, and nothing is still on its way."""
    await expect(chat.locator("#log .bubble")).to_have_text(list(texts))
    await expect(chat.locator("#pending .bubble")).to_have_count(0)


async def conversation_of(site):
    """The one visitor's conversation, as staff reach it."""
    [item] = await site.items("/conversations")
    return site.chat(item["conversation"], "web")
