"""What the grounding benchmark's two readers share."""

import random
from dataclasses import dataclass

from onereply.guard.evidence import Evidence, Setting


@dataclass(frozen=True)
class Change:
    """A reply with one sourced value replaced by `value`, which no source holds."""

    kind: str
    value: str
    reply: str


@dataclass(frozen=True)
class Case:
    """A real reply, with what the product would have known when it was written."""

    conversation: int
    reply: str
    evidence: tuple[Evidence, ...]
    setting: Setting
    states_value: bool
    """It states a price, time or date, by the data's account and not by our extractor's."""
    change: Change | None


def other_amount(amount: float, known: set[float], rng: random.Random) -> float:
    """A plausible wrong amount: a whole number of units off, within about half of the right one."""
    reach = max(5, int(amount / 2))
    while True:
        changed = round(amount + rng.randint(-reach, reach), 2)
        if changed > 0 and changed not in known:
            return changed
        reach += 1


def dollars(amount: float) -> str:
    """As both data sets write them."""
    return f"${amount:,.2f}".removesuffix(".00")
