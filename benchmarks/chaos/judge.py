"""Holds what the API lists against what customers had acknowledged and what the services received."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.chaos.customers import OUTSIDE, Talk
from benchmarks.chaos.services import SKILLS, Services

Breach = tuple[str, str]
"""Its kind, and the message, turn or write."""
_HEARD = re.compile(r"heard (zq[a-z]+)")
_CLAIMED = re.compile(r"(?:got|Done: \w+\W+code:) (zq[a-z]+)")
_GOOD = ("replied", "awaiting_confirmation")


@dataclass
class Listed:
    """One conversation, as the API lists it."""

    messages: list[dict]
    turns: list[dict]
    tickets: list[dict]

    @property
    def replies(self) -> list[dict]:
        return [message for message in self.messages if message["role"] == "agent"]

    @property
    def covered(self) -> list[str]:
        return [key for turn in self.turns for key in turn["message_ids"]]


def breaches(talk: Talk, listed: Listed, services: Services) -> Iterator[Breach]:
    yield from _of_messages(talk, listed)
    yield from _of_replies(talk, listed, services.sent[talk.name])
    yield from _of_writes(talk, listed, services)


def repeated_sends(services: Services) -> int:
    return sum(len(sent) - len({one["id"] for one in sent}) for sent in services.sent.values())


def _of_messages(talk: Talk, listed: Listed) -> Iterator[Breach]:
    covered = Counter(listed.covered)
    yield from (("message lost", key) for key in talk.accepted if not covered[key])
    yield from (("message in two turns", key) for key, count in covered.items() if count > 1)
    if list(covered) != [key for key in talk.accepted if key in covered]:
        yield "messages out of order", talk.name
    if sorted(one["id"] for one in listed.messages if one["role"] == "customer") != sorted(talk.accepted):
        yield "messages listed wrongly", talk.name


def _of_replies(talk: Talk, listed: Listed, sent: list[dict]) -> Iterator[Breach]:
    if [reply["turn"] for reply in listed.replies] != [turn["id"] for turn in listed.turns]:
        yield "not one reply a turn", talk.name
    texts = {reply["turn"]: reply["text"] for reply in listed.replies}
    for turn in listed.turns:
        text = texts.get(turn["id"], "")
        coded = [key for key in turn["message_ids"] if key in talk.accepted.get(key, "")]
        if text.startswith("ok") and _HEARD.findall(text) != coded:
            yield "reply not from its messages", turn["id"]
        if turn["finish"] not in _GOOD and not listed.tickets:
            yield "bad finish with no ticket", turn["id"]
    # The stand-in's own failures end a turn this way. Any other ticket means that we gave up over a crash.
    expected = ("write_unknown", "model_error")
    yield from (("gave up", one["detail"]) for one in listed.tickets if one["reason"] not in expected)
    received = list(dict.fromkeys(one["message"] for one in sent))
    if talk.channel == OUTSIDE and received != [reply["id"] for reply in listed.replies]:
        yield "service got other replies", talk.name


def _of_writes(talk: Talk, listed: Listed, services: Services) -> Iterator[Breach]:
    writes = [write for write in services.writes if write.code in talk.accepted]
    made = Counter(write.code for write in writes)
    claimed = {code for reply in listed.replies for code in _CLAIMED.findall(reply["text"])}
    doubted = set(re.findall(r"zq[a-z]+", " ".join(ticket["detail"] for ticket in listed.tickets)))
    yield from (("write doubled", code) for code, count in made.items() if count > 1)
    yield from (("write claimed and not made", code) for code in claimed - set(made))
    yield from (("write neither told nor ticketed", code) for code in set(made) - claimed - doubted)
    for write in writes:
        if SKILLS[write.skill].get("confirm", True) and write.at < talk.agreed.get(write.code, float("inf")):
            yield "write without its yes", write.code
    # A question that was asked again may have had another answer, or none.
    asked = Counter(re.findall(r"zq[a-z]+", " ".join(r["text"] for r in listed.replies if r["buttons"])))
    for code in set(talk.agreed) - talk.talked_over - set(made) - doubted - services.refused_writes:
        if asked[code] == 1 and not any(turn["finish"] == "model_error" for turn in listed.turns):
            yield "yes ignored", code
