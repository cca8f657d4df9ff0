import json

from tests.harness import Gate


async def events(chat, **headers):
    async with chat.site.http.stream(
        "GET", f"{chat.site.path}{chat.path}/events", headers=headers
    ) as response:
        event = {}
        async for line in response.aiter_lines():
            if line:
                name, _, value = line.partition(": ")
                event[name] = value
            elif "event" in event:
                yield event | {"data": json.loads(event["data"])}
                event = {}


async def test_events_follow_a_turn_and_resume_after_the_last_one_seen(site):
    await site.publish()
    site.model.script(gate := Gate("First."), "Second.")
    chat = site.chat()
    await chat.send("one")
    stream = events(chat)
    seen = [await anext(stream), await anext(stream)]
    gate.open()
    seen += [await anext(stream) for _ in range(3)]
    await stream.aclose()
    await chat.ask("two")
    resumed = events(chat, **{"Last-Event-ID": seen[3]["id"]})
    later = [await anext(resumed) for _ in range(3)]
    await resumed.aclose()

    assert [event["event"] for event in seen] == ["message", "typing", "message", "turn", "typing"]
    assert [seen[1]["data"], seen[4]["data"]] == [{"typing": True}, {"typing": False}]
    assert [event["data"].get("text") for event in later] == ["two", "Second.", None]


async def test_a_wait_that_runs_out_gives_202_and_lists_the_message_but_no_turn(site):
    await site.publish()
    site.model.script(gate := Gate("Late."))
    chat = site.chat()
    response = await site.http.post(
        f"{site.path}{chat.path}/messages?wait=0.2", json={"text": "hi", "id": "1"}
    )

    assert (response.status_code, response.json()) == (202, {"id": "1"})
    assert (len(await chat.messages()), await chat.turns()) == (1, [])
    gate.open()


async def test_lists_are_paged(site):
    await site.publish()
    chat = site.chat()
    for text in "abc":
        await chat.ask(text)

    assert len((await site.get(f"{chat.path}/messages", limit=4))["items"]) == 4
    assert await site.items(f"{chat.path}/messages", limit=4) == await chat.messages()
    assert await site.items(f"{chat.path}/turns", limit=2) == await chat.turns()
