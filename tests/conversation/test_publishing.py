from tests.harness import Gate, text_of
from tests.standins.anthropic import call


def personas(site):
    return [request["system"][0]["text"].split("\n")[0] for request in site.model.requests]


async def test_a_save_reaches_debug_chat_only_and_versions_reach_an_open_conversation(site):
    chat, debug = site.chat(), site.chat(channel="debug")
    await site.publish(persona="Old.")
    await chat.ask("hi")
    await site.save(persona="New.")
    await chat.ask("hi")
    await debug.ask("hi")
    assert await site.post("/agents/reception/publish") == {"version": 2}
    await chat.ask("hi")
    assert await site.post("/agents/reception/rollback", {"version": 1}) == {"version": 3}
    await chat.ask("hi")

    assert personas(site) == ["Old.", "Old.", "New.", "New.", "Old."]
    assert [turn["version"] for turn in await chat.turns()] == [1, 1, 2, 3]
    assert (await site.get("/agents/reception/draft"))["persona"] == "New."


async def test_a_turn_keeps_its_version_throughout(site):
    skills = [site.skill("look", gate := Gate({}))]
    await site.publish(persona="Old.", skills=skills)
    site.model.script(call("look"))
    await site.chat().send("hi")
    await gate.wait()
    await site.publish(persona="New.")
    gate.open()

    await site.chat().turns(1)
    assert personas(site) == ["Old.", "Old."]


async def test_an_unpublished_agent_answers_only_debug_chat(site):
    await site.save()
    response = await site.http.post(f"{site.path}{site.chat().path}/messages", json={"text": "hi"})

    assert (response.status_code, response.json()["error"]["code"]) == (409, "not_published")
    assert await site.chat(channel="debug").say("hi") == "OK."


async def test_a_draft_that_has_moved_on_is_not_published_or_overwritten(site):
    first = await site.save(persona="Mine.")
    await site.save(persona="Theirs.")
    path = f"{site.path}/agents/reception"

    published = await site.http.post(f"{path}/publish", json={"revision": first})
    saved = await site.http.put(
        f"{path}/draft", json={"persona": "Again."}, headers={"If-Match": f'"{first}"'}
    )

    assert (published.status_code, saved.status_code) == (409, 409)


async def test_a_version_freezes_the_default_model(site):
    await site.put("", {"model": site.model_choice(name="claude-one")})
    await site.publish(model=None)
    await site.put("", {"model": site.model_choice(name="claude-two")})
    await site.chat().ask("hi")
    await site.chat(channel="debug").ask("hi")

    assert [request["model"] for request in site.model.requests] == ["claude-one", "claude-two"]


async def test_a_tenants_skill_is_live_at_once(site):
    await site.put("/skills/look", site.skill("look", {"colour": "red"}))
    await site.publish(skills=[{"use": "look"}])
    await site.put("/skills/look", site.skill("elsewhere", {"colour": "blue"}) | {"name": "look"})
    site.model.script(call("look"))
    await site.chat().ask("hi")

    assert "blue" in text_of(site.model.requests[1])


async def test_a_mistake_in_a_document_names_its_place(site):
    path = f"{site.path}/agents/reception"
    saved = await site.http.put(f"{path}/draft", json={"persona": "P", "messages": {"mood": "queue"}})
    await site.save(skills=[{"use": "check_calender"}])
    published = await site.http.post(f"{path}/publish")

    assert saved.json()["error"]["message"] == "messages.mood: unknown key; did you mean 'mode'?"
    assert "did you mean 'check_calendar'" in published.json()["error"]["message"]


async def test_debug_chat_starts_clean_unless_asked(site):
    await site.save()
    debug = site.chat(channel="debug")
    await debug.ask("my word is marmalade")
    await debug.ask("what is my word")
    await debug.ask("what is my word", keep_history=True)

    assert ["marmalade" in text_of(request) for request in site.model.requests] == [True, False, True]


async def test_debug_chat_writes_only_when_asked_and_opens_no_ticket(site):
    await site.save(skills=[site.skill("book", {"ok": True}, "write")])
    debug = site.chat(channel="debug")
    site.model.script(call("book", n=1), "All set.", call("book", n=2), "All set.", call("call_human"))
    for live in (False, True):
        assert (await debug.ask("book it"))["finish"] == "awaiting_confirmation"
        await debug.ask("yes", live_writes=live)

    assert site.endpoint.received("book") == [{"n": 2}]
    assert (await debug.turns())[1]["skill_calls"][0]["status"] == "dry_run"
    assert (await debug.ask("a person"))["finish"] == "handed_off"
    assert await site.tickets() == []


async def test_fixed_results_past_the_limit_are_refused(site):
    await site.save()
    body = {"text": "hello", "results": {"look": "x" * 3_000_000}}
    response = await site.http.post(f"{site.path}{site.chat(channel='debug').path}/messages", json=body)

    assert response.status_code == 422
    assert "`results` hold at most" in response.json()["error"]["message"]
