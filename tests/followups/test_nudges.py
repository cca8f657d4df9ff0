from sqlalchemy import event

from tests.builtins.support import coming_monday, cut, stripe_connection
from tests.followups.support import later, listed, open_clinic, texts, with_status
from tests.harness import text_of
from tests.standins.anthropic import call
from tests.standins.server import serve
from tests.standins.stripe import StripeStandin


async def test_silence_gets_one_nudge_in_the_customers_language(site):
    await site.publish(languages=["pt"], follow_ups={"silence": {"after": 0.2}})
    chat = site.chat()
    await chat.say("Olá, quero marcar")
    [sent] = await with_status(chat, "sent")
    assert sent["text"].startswith("Ainda está por aí?")

    await chat.say("Vou pensar")
    assert "Ainda está por aí?" in text_of(site.model.requests[-1])
    assert [each["reason"] for each in await with_status(chat, "skipped")] == ["followed_up"]


async def test_turns_share_one_timer_which_thanks_or_a_hand_off_stop(site):
    await site.publish(follow_ups={"silence": {"after": "1h"}})
    chat, times = site.chat(), []
    for number in (1, 2):
        await chat.say("Tell me more")
        await chat.turns(number)
        times += [each["at"] for each in await listed(chat)]
    assert len(times) == 2
    assert times[0] < times[1]

    await chat.say("Thanks!")
    await chat.say("One more thing")
    site.model.script(call("call_human", reason="They ask for a person"))
    assert (await chat.ask("A person, please"))["finish"] == "handed_off"
    await chat.turns(5)
    assert [each["status"] for each in await listed(chat)] == ["cancelled", "cancelled"]


async def test_small_talk_after_a_booking_gets_no_nudge(site):
    await open_clinic(site, {})
    chat = site.chat()
    site.model.script(call("create_event", **cut(date=coming_monday())), "You are booked.")
    await chat.say("Book a haircut")
    await chat.say("yes")
    await open_clinic(site, {"silence": {"after": 0.01}})
    await chat.say("Lovely, you have been a great help")
    assert [each["reason"] for each in await with_status(chat, "skipped")] == ["finished"]


async def test_an_unpaid_link_is_sent_again_and_a_paid_one_is_not(site):
    stripe = StripeStandin()
    async with serve(stripe.app) as stripe.url:
        await site.put("/secrets/stripe", {"value": stripe.key})
        await site.put("/secrets/signing", {"value": stripe.secret})
        hook = (await site.put("/connections/pay", stripe_connection(stripe)))["webhook_url"]

        async def ask_for_a_link(chat, after):
            unpaid = {"after": after, "text": "{amount} is open: {url}"}
            skills = [{"use": "create_payment_link", "confirm": False}]
            await site.publish(currency="BRL", skills=skills, follow_ups={"unpaid": unpaid})
            site.model.script(call("create_payment_link", purpose="deposit"), "Here it is.")
            await chat.say("How do I pay?")

        await ask_for_a_link(payer := site.chat("payer"), "1h")
        body = stripe.event(*stripe.links)
        await site.http.post(hook, content=body, headers={"Stripe-Signature": stripe.signature(body)})
        assert [(each["status"], each["reason"]) for each in await listed(payer)] == [("cancelled", "paid")]
        await payer.turns(2)

        await ask_for_a_link(debtor := site.chat("debtor"), 0.01)
        [sent] = await with_status(debtor, "sent")
        assert sent["text"].startswith("R$50.00 is open: https://buy.stripe.com/")


async def test_stop_holds_for_the_customer_until_start(site):
    await site.publish(follow_ups={"reminders": {"before": "1d"}})
    chat, other = site.chat(), site.chat("c2")
    await other.say("Hello", customer="marta")
    assert "reply START" in await chat.say("STOP", customer="marta")
    assert (await site.get("/customers/api/marta/opt-out"))["opted_out"]
    await later(other)
    assert [each["reason"] for each in await with_status(other, "skipped")] == ["opted_out"]

    await chat.say("start", customer="marta")
    await later(other)
    await with_status(other, "sent")
    assert await texts(other) == ["OK.", "How did it go?"]


async def test_an_agent_without_follow_ups_runs_no_query_for_them(site, runtime):
    await open_clinic(site, {})
    chat, run = site.chat(), []

    def note(_connection, _cursor, statement, parameters, *_):
        if site.name in str(parameters):
            run.append(statement)

    engines = (runtime.db.writer.sync_engine, runtime.db.reader.sync_engine)
    for engine in engines:
        event.listen(engine, "before_cursor_execute", note)
    site.model.script(call("create_event", **cut(date=coming_monday())), "You are booked.")
    await chat.say("Book a haircut")
    await chat.say("yes")
    await chat.turns(2)
    for engine in engines:
        event.remove(engine, "before_cursor_execute", note)
    assert any("INSERT INTO bookings" in statement for statement in run)
    assert not [one for one in run if "follow_ups" in one or "opt_outs" in one or "INTO errands" in one]
