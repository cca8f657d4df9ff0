"""The built-ins through the whole product: HTTP, Temporal, a scripted model and the guards."""

import asyncio

import pytest

from tests.builtins.mcp_server import TOKEN, Crm
from tests.builtins.support import (
    CALDAV,
    CALDAV_LOGIN,
    SALON,
    caldav_events,
    coming_monday,
    cut,
    open_salon,
    salon,
    stripe_connection,
)
from tests.harness import eventually, text_of
from tests.standins.anthropic import call
from tests.standins.server import serve

DAY = coming_monday()
BOOK = call("create_event", **cut(date=DAY, practitioner="Bia"))


async def booked(site):
    agenda = await site.get("/calendars/main/agenda", date=DAY)
    return [booking for person in agenda["practitioners"] for booking in person["bookings"]]


@pytest.mark.parametrize("backing", ["store", "caldav"])
async def test_twenty_customers_confirming_one_slot_give_one_booking(site, radicale, collection, backing):
    urls = [await collection(), await collection()]
    await site.put("/secrets/password", {"value": CALDAV_LOGIN[1]})
    await open_salon(site, salon(*urls, caldav=CALDAV) if backing == "caldav" else SALON)
    chats = [site.chat(f"c{n}") for n in range(20)]
    site.model.respond = lambda _: BOOK
    asked = await asyncio.gather(*(chat.ask("Book a haircut, I am Marta") for chat in chats))
    assert {answer["finish"] for answer in asked} == {"awaiting_confirmation"}
    assert "Monday" in asked[0]["reply"]["text"]

    site.model.respond = lambda body: (
        "Sorry, it has gone." if "slot_taken" in text_of(body) else "You are booked."
    )
    replies = await asyncio.gather(*(chat.say("yes") for chat in chats))
    [booking] = await booked(site)
    told = [
        chat.ref.conversation for chat, reply in zip(chats, replies, strict=True) if "booked" in reply.lower()
    ]
    assert told == [booking["conversation"]["conversation"]]
    assert replies.count("Sorry, it has gone.") == 19
    if backing == "caldav":
        assert len(await eventually(lambda: caldav_events(radicale, urls[1]))) == 1


async def test_only_stripes_signed_word_unlocks_a_booking_and_only_once(site, stripe):
    await site.put("/secrets/stripe", {"value": stripe.key})
    await site.put("/secrets/signing", {"value": stripe.secret})
    hook = (await site.put("/connections/pay", stripe_connection(stripe)))["webhook_url"]
    await open_salon(
        site, SALON, {"use": "create_payment_link"}, {"use": "create_event", "requires_payment": True}
    )
    chat = site.chat()

    async def deliver(body, signature):
        headers = {"Authorization": "", "Stripe-Signature": signature}
        return (await site.http.post(hook, content=body, headers=headers)).status_code

    async def may_book(booking):
        steps = iter([booking])
        site.model.respond = lambda _: next(steps, "Please pay first.")
        return (await chat.ask("book it"))["finish"] == "awaiting_confirmation"

    site.model.respond = lambda _: "Here it is."
    site.model.script(call("create_payment_link", purpose="deposit"))
    assert "R$50.00" in await chat.say("how do I pay?")
    assert "https://buy.stripe.com/" in await chat.say("yes")
    event = stripe.event(*stripe.links)
    assert await deliver(event, "") == 401
    assert not await may_book(BOOK)

    site.model.respond = lambda _: "We received your R$50.00."
    assert await deliver(event, stripe.signature(event)) == 200
    await chat.turns(4)
    assert (await chat.messages("agent"))[-1]["text"] == "We received your R$50.00."
    assert await may_book(BOOK)
    site.model.respond = lambda _: "You are booked."
    await chat.say("yes")

    assert await deliver(event, stripe.signature(event)) == 200
    assert not await may_book(call("create_event", **cut("14:00", DAY)))
    assert (len(await booked(site)), len(await chat.turns())) == (1, 7)
    assert [(each["amount"], each["spent"]) for each in await site.items("/payments")] == [("50", True)]


async def test_an_mcp_read_runs_at_once_and_a_write_after_a_yes(site):
    crm = Crm()
    async with serve(crm) as url:
        await site.put("/secrets/crm", {"value": TOKEN})
        await site.put("/connections/crm", crm.connection(url))
        await site.publish(skills=[{"use": "crm"}])
        chat = site.chat()
        site.model.respond = lambda _: "Noted."
        site.model.script(
            call("crm_get_points"), "You have 120 points.", call("crm_add_note", text="likes tea")
        )
        assert await chat.say("my points?") == "You have 120 points."
        assert (await chat.ask("note that I like tea"))["finish"] == "awaiting_confirmation"
        assert crm.notes == []
        await chat.say("yes")
        assert [text for text, _ in crm.notes] == ["likes tea"]
