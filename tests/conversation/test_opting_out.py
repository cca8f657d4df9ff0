from tests.followups.support import listed, texts, with_status
from tests.harness import Gate
from tests.standins.anthropic import call

REMINDERS = {"reminders": {"before": "1d"}}


async def test_stop_and_start_each_get_one_message_and_no_model_call(site):
    await site.publish(follow_ups=REMINDERS, language="pt-BR")
    chat = site.chat()

    assert "responda RETOMAR" in await chat.say("Parar")
    assert (await site.get("/customers/api/c1/opt-out"))["opted_out"]
    assert await chat.say("retomar") == "Você voltará a receber lembretes e avisos."
    assert not (await site.get("/customers/api/c1/opt-out"))["opted_out"]
    assert (site.model.requests, await listed(chat), len(await texts(chat))) == ([], [], 2)


async def test_the_model_answers_where_there_is_nothing_to_stop_or_to_start(site):
    await site.publish()
    assert await site.chat("a").say("STOP") == "OK."
    await site.publish(follow_ups=REMINDERS)
    assert await site.chat("b").say("start") == "OK."


async def test_a_stop_among_other_messages_is_confirmed_after_their_reply(site):
    await site.publish(follow_ups=REMINDERS)
    site.model.script(gate := Gate("Hello."))
    chat = site.chat()
    await chat.send("hello")
    await gate.wait()
    await chat.send("STOP")
    await chat.send("is there parking?")
    gate.open()

    [sent] = await with_status(chat, "sent")
    assert await texts(chat) == ["Hello.", "OK.", sent["text"]]


async def test_a_stop_drops_the_held_write_and_says_so(site):
    await site.publish(follow_ups=REMINDERS, skills=[site.skill("book", {}, "write")])
    site.model.script(call("book"))
    chat = site.chat()
    await chat.ask("book")

    assert "I have left it" in await chat.say("stop")
    await chat.ask("yes")
    assert site.endpoint.calls == []
