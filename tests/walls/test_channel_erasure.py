"""Erasure where an outside service is involved, and from the command line."""

import asyncio
import json

import pytest

from tests.channels.desk import STANDINS, open_desk
from tests.cli.shell import Shell
from tests.harness import eventually
from tests.standins.google_calendar import GoogleCalendarStandin
from tests.standins.server import serve
from tests.standins.whatsapp import PHONE, USER_ID
from tests.walls.search import in_tables
from tests.walls.test_erasure import CALENDAR, book, erased, rare, traces


@pytest.mark.parametrize("kind", ["whatsapp", "telegram", "slack"])
async def test_a_webhook_that_comes_again_brings_nothing_back(on_disk, clinic, kind):
    word = rare()
    async with open_desk(on_disk.runtime, clinic, STANDINS[kind]()) as desk:
        await desk.ask(body := desk.service.message(word))
        [conversation] = await clinic.items("/conversations")
        customer = PHONE if kind == "whatsapp" else conversation["customer"]
        assert (await erased(clinic, customer, "chat"))["conversations"] == 1
        await desk.post(body)
        assert await desk.conversations() == [""]
        assert await clinic.items("/conversations") == []
        assert await traces(on_disk, word) == set()
        if kind == "whatsapp":
            assert await in_tables(on_disk.runtime, PHONE, USER_ID) == set()
        assert (await desk.ask(desk.service.message("Hello"))).text == "Happy to help."
        assert len(desk.service.sent) == 2


async def test_a_booking_leaves_the_outside_calendar(clinic):
    google, name = GoogleCalendarStandin(), rare()
    google.calendars = {"bia@example.com": {}}

    def copied():
        return any(
            name in str(event) and event.get("status") != "cancelled"
            for event in google.calendars["bia@example.com"].values()
        )

    async with serve(google.app) as google.url:
        await clinic.put("/secrets/google", {"value": google.key_file()})
        outside = {
            "practitioners": [{"name": "Bia", "calendar": "bia@example.com"}],
            "google": {"credentials": {"secret": "google"}, "base_url": f"{google.url}/calendar/v3"},
        }
        await clinic.put("/connections/diary", CALENDAR | outside)
        await clinic.publish(skills=[{"use": "create_event"}])
        await book(clinic, clinic.chat(), name)
        await eventually(copied)
        await erased(clinic, "c1")
        await eventually(lambda: not copied())


async def test_the_commands(on_disk, clinic, tmp_path):
    await clinic.publish()
    await clinic.chat().ask("Olá", customer="+55 11/98?7")
    server = {"ONEREPLY_URL": on_disk.url, "ONEREPLY_KEY": on_disk.runtime.settings.admin_secret()}
    whom = (f"{clinic.name}/api", "+55 11/98?7")
    with Shell(tmp_path) as shell:
        shown = await asyncio.to_thread(shell.run, "export", *whom, **server)
        assert json.loads(shown.stdout)["records"]["messages"][0]["text"] == "Olá"
        assert "Conversations: 1" in (await asyncio.to_thread(shell.run, "erase", *whom, **server)).stdout
        assert "nothing is held" in await asyncio.to_thread(shell.error, "erase", *whom, **server)
