"""Whole turns by each provider, through Temporal."""

from tests.providers.conftest import REASONING
from tests.standins.model import call, fail


async def publish(site, first, *fallback):
    await site.put("/secrets/key", {"value": first.standin.key})
    model = first.model.written() | {"fallback": [service.model.written() for service in fallback]}
    await site.publish(model=model, skills=[site.skill("get_price", {"price": 80})])


async def test_a_turn_with_a_call_keeps_its_reasoning(site, service):
    await publish(site, service)
    service.standin.thinks = True
    service.standin.script(call("get_price"), "It is $80.", "You are welcome.")
    chat = site.chat()
    assert await chat.say("What is the price?") == "It is $80."
    assert REASONING[service.model.provider] in service.sent
    assert await chat.say("Thanks") == "You are welcome."
    assert service.standin.refused == []


async def test_another_provider_finishes_the_turn(site, services):
    first, second = services["anthropic"], services["gemini"]
    await publish(site, first, second)
    first.standin.thinks = True
    first.standin.script(call("get_price"))
    first.standin.respond = lambda body: fail(529)
    second.standin.script("It is $80.")
    assert await site.chat().say("What is the price?") == "It is $80."
    assert (len(site.endpoint.calls), await site.tickets()) == (1, [])
