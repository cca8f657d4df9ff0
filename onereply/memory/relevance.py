"""Which old exchanges bear on a message. It knows nothing of the store."""

from datetime import datetime, timedelta

import numpy as np

from onereply.memory.exchange import Exchange
from onereply.search.encoders import Vectors
from onereply.search.keywords import KeywordIndex, Scores, terms
from onereply.search.ranking import hybrid
from onereply.vocabulary import CallPart, ResultPart

_PAUSE = timedelta(hours=3)
_MAX_PASSAGE, _MAX_DETAILS = 2000, 2000


def passages(exchange: Exchange) -> list[str]:
    """What each side said. They are embedded apart, so that a long reply cannot drown a short remark."""
    sides = ("\n".join(m.text for m in exchange.messages if m.role == role) for role in ("user", "assistant"))
    return [side.strip()[:_MAX_PASSAGE] for side in sides if side.strip()]


def details(exchange: Exchange) -> str:
    """What else it is found by, such as an order's number: the start of its skills' arguments and results."""
    found = []
    for message in exchange.messages:
        for part in message.parts:
            if isinstance(part, CallPart):
                found.append(" ".join(map(str, part.arguments.values()))[:300])
            elif isinstance(part, ResultPart) and not part.error:
                found.append(part.content[:300])
    return "\n".join(found)[:_MAX_DETAILS]


class Relevance:
    """Exchanges, numbered in the order they were added. One thread may use it at a time."""

    def __init__(self) -> None:
        self._keywords = KeywordIndex()
        self._episodes: list[int] = []
        self._last: tuple[str, datetime] | None = None
        self._vectors: Vectors = np.empty((0, 0), np.float32)
        self._owners: list[int] = []

    @property
    def nbytes(self) -> int:
        return self._keywords.nbytes + self._vectors.nbytes + 100 * len(self._episodes)

    def add(self, conversation: str, at: datetime, text: str) -> None:
        goes_on = self._last and self._last[0] == conversation and at - self._last[1] < _PAUSE
        self._episodes.append(self._episodes[-1] + (not goes_on) if self._episodes else 0)
        self._last = conversation, at
        self._keywords.add(terms(text))

    def add_vectors(self, position: int, vectors: Vectors) -> None:
        used, needed = len(self._owners), len(self._owners) + len(vectors)
        if needed > len(self._vectors):
            grown = np.empty((needed + needed // 4 + 8, vectors.shape[1]), np.float32)
            if used:
                grown[:used] = self._vectors[:used]
            self._vectors = grown
        self._vectors[used:needed] = vectors
        self._owners += [position] * len(vectors)

    def scores(self, query: str, vector: Vectors | None) -> Scores:
        return hybrid(self._keywords.scores(terms(query)), self._similarities(vector))

    def _similarities(self, vector: Vectors | None) -> Scores | None:
        if vector is None or not self._owners:
            return None
        closest = np.full(len(self._episodes), np.nan, np.float32)
        np.fmax.at(closest, self._owners, self._vectors[: len(self._owners)] @ vector)
        return closest
