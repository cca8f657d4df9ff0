"""The chaos run's judge notices each kind of breach."""

import random

import pytest

from benchmarks.chaos.customers import OUTSIDE, Talk
from benchmarks.chaos.judge import Listed, breaches
from benchmarks.chaos.services import Services, Write


def booking():
    talk = Talk("clinic", OUTSIDE, "chat", {"zqb": "book zqb", "zqc": "yes"}, agreed={"zqb": 10})
    messages = [
        {"id": "zqb", "role": "customer"},
        {"id": "r1", "role": "agent", "turn": "t1", "text": "Book zqb?", "buttons": ["yes"]},
        {"id": "zqc", "role": "customer"},
        {"id": "r2", "role": "agent", "turn": "t2", "text": "ok got zqb", "buttons": []},
    ]
    turns = [
        {"id": "t1", "finish": "awaiting_confirmation", "message_ids": ["zqb"]},
        {"id": "t2", "finish": "replied", "message_ids": ["zqc"]},
    ]
    services = Services(random.Random(0))
    services.writes.append(Write("book", "zqb", 11))
    services.sent["chat"] = [{"message": "r1"}, {"message": "r1"}, {"message": "r2"}]
    return talk, Listed(messages, turns, []), services


SPOILERS = {
    "message lost": lambda talk, listed, services: talk.accepted.update(zqd="say zqd"),
    "message in two turns": lambda talk, listed, services: listed.turns[1]["message_ids"].append("zqb"),
    "messages out of order": lambda talk, listed, services: listed.turns.reverse(),
    "not one reply a turn": lambda talk, listed, services: listed.messages.append(listed.messages[-1]),
    "service got other replies": lambda talk, listed, services: services.sent["chat"].pop(),
    "write doubled": lambda talk, listed, services: services.writes.append(services.writes[0]),
    "write without its yes": lambda talk, listed, services: talk.agreed.update(zqb=12),
    "write claimed and not made": lambda talk, listed, services: services.writes.clear(),
    "yes ignored": lambda talk, listed, services: services.writes.clear(),
    "write neither told nor ticketed": lambda talk, listed, services: listed.messages[-1].update(text="ok"),
}


def test_a_sound_booking_passes_with_a_repeated_send():
    assert list(breaches(*booking())) == []


@pytest.mark.parametrize("kind", SPOILERS)
def test_a_breach_is_named(kind):
    SPOILERS[kind](*(record := booking()))
    assert kind in dict(breaches(*record))
