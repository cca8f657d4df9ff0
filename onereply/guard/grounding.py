"""Layer 1: each value in a reply must be in a source."""

import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from decimal import Decimal
from functools import cached_property

from onereply.guard.amounts import ANY, currency_of
from onereply.guard.arithmetic import CALCULATES, follows, follows_from_few
from onereply.guard.claims import ACTS, Claim, acts_in, find_claims
from onereply.guard.dates import date_keys, days_meant
from onereply.guard.evidence import Evidence, Fact, FactKind, Setting
from onereply.guard.mentions import scan
from onereply.guard.names import Name, find_names
from onereply.guard.scanner import Key, Mention
from onereply.guard.sources import Index, index_of
from onereply.guard.stance import FREE_SLOT, Reading
from onereply.guard.text import clean, phrases, plain

CLOCK = "clock"
ARITHMETIC = "arithmetic"

_Source = tuple[Evidence, Index]
_ORDER = ("skill", "staff", "knowledge", "agent", "memory", "customer")
_QUANTITY = re.compile(r"(?<![\d.,])([2-9]|1\d|20)(?!\d|[.,)]\d|[.)] )")
_NOW = phrases(r"now|currently|current time|it's|it is|agora|sao|ahora|son las", "ตอนนี้|ขณะนี้")
_HOURS = phrases(
    r"from|until|till|between|after|before|to|das|ate|entre|partir|desde|hasta|de \S+ a", "-|ถึง|ตั้งแต่"
)
_DUE = phrases(r"arriv\w+|deliver\w*|ready|due|ships?|chega\w*|entreg\w+|vence|llega\w*", "จัดส่ง|จะถึง|ได้รับ")
_WHAT_DAY = phrases(
    r"(?:today|tomorrow|yesterday|\w+day|date)(?:'s date)? (?:is|was|will be|falls)|it(?:'s| is)|current date"
    r"|(?:hoje|amanha|ontem|hoy|manana|ayer|sabado|domingo|feira|viene|vem) (?:e|es|foi|fue|sera|cai)|estamos",
    "(?:วันนี้|พรุ่งนี้|หน้า)(?:คือ|เป็น|ตรงกับ|วัน)",
)
_ON_RECORD = phrases(
    r"your?|sua|seu|voce|su|tu|tienes?|last time|da ultima vez|la ultima vez", "ของคุณ|คุณมี|นัด|ครั้งที่แล้ว"
)
_ASKS_TO_CONFIRM = phrases(
    r"confirm|is (?:that|this) (?:right|correct)|confirma\w?|correto|correcto", "ยืนยัน|ถูกต้องไหม"
)
_BUDGET = phrases(r"your budget|budget of|seu orcamento|[st]u presupuesto", "งบ")


def check(reply: str, evidence: Sequence[Evidence], setting: Setting) -> list[Fact]:
    """Every price, time, date, duration, name, link and claim of a write in a reply, in order.

    A fact whose `source` is None is backed by nothing, and the reply must not be sent.
    """
    return _Check(clean(reply), evidence, setting).facts()


def _holding(sources: Iterable[_Source], keys: Sequence[Key]) -> str | None:
    return next((one.source for one, index in sources if not index.firm.isdisjoint(keys)), None)


class _Check:
    """One reply against its evidence, which is read only once a fact needs it."""

    def __init__(self, reply: str, evidence: Sequence[Evidence], setting: Setting) -> None:
        self.evidence = evidence
        self.setting = setting
        self.today = setting.now.date()
        self.scanner = scan(reply, self.today, setting.language)
        self.reading = Reading(self.scanner.folded)
        self.timed = {self.reading.sentence(one.start) for one in self.scanner.mentions if one.kind == "time"}

    def facts(self) -> list[Fact]:
        found: list[tuple[int, int, FactKind, str | None]] = []
        prices = [one for one in self.scanner.mentions if one.kind == "price"]
        for mention, source in zip(prices, self._prices(prices), strict=True):
            found.append((mention.start, mention.end, "price", source))
        for mention in self.scanner.mentions:
            if mention.kind != "price":
                found.append((mention.start, mention.end, mention.kind, self._value(mention)))
        for name in find_names(self.scanner):
            found.append((name.start, name.end, "name", self._name(name)))
        for claim in find_claims(self.scanner.folded, after_failure=self.setting.write_failed):
            found.append((claim.start, claim.end, "write", self._claim(claim)))
        return [
            Fact(kind=kind, text=self.scanner.text[start:end].strip(" .,!?)"), source=source)
            for start, end, kind, source in sorted(found, key=lambda fact: fact[:2])
        ]

    @cached_property
    def sources(self) -> list[_Source]:
        ranked = sorted(reversed(self.evidence), key=lambda one: _ORDER.index(one.kind))
        return [(one, index_of(one, self.setting)) for one in ranked]

    def _of(self, *kinds: str) -> list[_Source]:
        return [source for source in self.sources if source[0].kind in kinds]

    @cached_property
    def trusted(self) -> list[_Source]:
        return self._of("skill", "staff", "knowledge", "agent")

    @cached_property
    def looked_up(self) -> set[object]:
        """The kinds of value that skills gave, or ruled out."""
        skills = [index for _, index in self._of("skill")]
        return {kind for index in skills for kind in (*index.kinds, *(key[0] for key in index.ruled_out))}

    @cached_property
    def asks_to_confirm(self) -> bool:
        return _ASKS_TO_CONFIRM.search(self.scanner.folded) is not None

    def _amount(self, mention: Mention, sources: Sequence[_Source]) -> str | None:
        _, amount, currency = next((key for key in mention.keys if key[0] == "price"), (None, None, None))
        usual = currency_of(self.setting.currency or ANY)
        for evidence, index in sources if isinstance(amount, Decimal) else ():
            for held in index.amounts.get(amount, ()):  # type: ignore[arg-type]
                if currency == ANY or (held or usual) in (ANY, currency):
                    return evidence.source
        return _holding(sources, [key for key in mention.keys if key[0] != "price"])

    def _prices(self, prices: list[Mention]) -> list[str | None]:
        """Sourced amounts first; then those that follow from them, and what follows from those."""
        sources = [self._amount(mention, self.trusted) for mention in prices]
        if all(sources):
            return sources
        values = [mention.keys[0][1] if mention.keys[0][0] == "price" else None for mention in prices]
        percents = {
            one.keys[0][1]
            for one, source in zip(prices, sources, strict=True)
            if source and one.keys[0][0] == "percent" and isinstance(one.keys[0][1], Decimal)
        }
        skills = [index for _, index in self._of("skill")]
        counts = {int(count) for count in _QUANTITY.findall(self.scanner.rest)}
        looked_up = {amount for index in skills for amount in index.amounts if amount}
        totals = {total for index in skills for total in index.totals}
        worked_out: set[Decimal] = set()
        for place in [*range(len(prices))] * 2:
            amount, mention = values[place], prices[place]
            if sources[place] or not isinstance(amount, Decimal):
                continue
            start, end = self.reading.sentence(mention.start)
            around = self.scanner.folded[max(start, mention.start - 120) : min(end, mention.end + 60)]
            if _BUDGET.search(self.reading.clause(mention.start)[0][: 200 + 20]):
                sources[place] = self._amount(mention, self._of("customer", "memory"))
            near = slice(max(0, place - 18), place + 7)
            stated = [
                value
                for value, source in zip(values[near], sources[near], strict=True)
                if source and isinstance(value, Decimal)
            ]
            if amount in worked_out or (
                CALCULATES.search(around)
                and (
                    amount in totals
                    or any(amount / count in totals for count in counts)
                    or follows(amount, stated, counts, percents)
                    or follows_from_few(amount, looked_up, counts)
                )
            ):
                sources[place] = ARITHMETIC
                worked_out.add(amount)
        return sources

    def _value(self, mention: Mention) -> str | None:
        """A time, date, duration or link."""
        keys = [key for key in mention.keys if key not in (("relative",), ("calendar",))]
        if mention.kind == "link":
            own = any(key[0] == "phone" or "@" in str(key[1]) for key in keys)
            return _holding(self.sources if own else self.trusted, keys)
        if source := _holding(self._of("skill", "staff"), keys):
            return source
        clause, stance = self.reading.clause(mention.start)
        if mention.kind == "date" and ("relative",) in mention.keys:
            keys += [("every", day.weekday()) for key in keys for day in days_meant(key, self.today)]
        # Opening hours are no free slot, once a calendar has been asked.
        slot = stance == "offers" and mention.kind in self.looked_up and FREE_SLOT.search(clause)
        documents = self._of("skill") if slot and not _HOURS.search(clause) else self.trusted
        if source := _holding(documents, keys):
            return source
        if stance == "denies":
            for evidence, index in self._of("skill"):
                if not index.ruled_out.isdisjoint(keys):
                    return evidence.source
        repeats = stance in ("denies", "wishes") or (stance == "states" and self.asks_to_confirm)
        if repeats and (source := _holding(self._of("customer", "memory"), keys)):
            return source
        on_record = _ON_RECORD.search(clause) and not FREE_SLOT.search(clause)
        if on_record and (source := _holding(self._of("memory"), keys)):
            return source
        return CLOCK if self._by_clock(mention, clause, stance) else None

    def _by_clock(self, mention: Mention, clause: str, stance: str) -> bool:
        """The clock tells the time and the calendar. It does not tell when a slot is free or a parcel due."""
        now = self.setting.now
        if mention.kind == "time":
            recent = {("time", (now.hour * 60 + now.minute + step) % 1440) for step in (-2, -1, 0, 1)}
            return stance != "offers" and bool(_NOW.search(clause)) and not recent.isdisjoint(mention.keys)
        if mention.kind != "date" or mention.keys[0][0] == "no such date":
            return False
        is_today = not set(date_keys(self.today)).isdisjoint(mention.keys)
        relative = ("relative",) in mention.keys
        if self.reading.sentence(mention.start) in self.timed and not _NOW.search(clause):
            # The time has to be backed by itself; the day is free only if no skill spoke of days.
            return (relative or is_today) and "date" not in self.looked_up
        if stance != "denies" and (_DUE.search(clause) or (stance == "offers" and FREE_SLOT.search(clause))):
            return stance == "wishes" and relative
        if is_today:
            return True
        if stance in ("wishes", "denies"):
            return relative or mention.keys[0][0] == "weekday" or ("calendar",) in mention.keys
        near = {key for days in (-1, 1) for key in date_keys(self.today + timedelta(days))}
        return bool(_WHAT_DAY.search(clause)) and (
            ("calendar",) in mention.keys or (not relative and not near.isdisjoint(mention.keys))
        )

    def _name(self, name: Name) -> str | None:
        """The customer may name anyone, but their word does not put a doctor on the staff."""
        first = name.words[0]
        offered = name.titled and self.reading.clause(name.start)[1] == "offers"
        for evidence, index in self.sources:
            if offered and evidence.kind == "customer":
                continue
            if first[0] >= "\u0e01":
                known = any(first[:length] in index.words for length in range(3, len(first) + 1))
                if known or first in index.words or (evidence.kind != "skill" and first in index.text):
                    return evidence.source
            elif name.code in index.words or (
                first in index.words
                and set.intersection(*(index.words.get(word, set()) for word in name.words))
            ):
                return evidence.source
        return None

    def _claim(self, claim: Claim) -> str | None:
        """A write backs a claim unless it is plainly of another kind: a booking is no cancellation."""
        if self.setting.write_failed:
            return None
        for evidence, index in self._of("skill", "staff", "memory"):
            named = acts_in(plain(evidence.source)) if evidence.kind == "skill" else []
            shown = claim.act is not None and ACTS[claim.act].search(index.text) is not None
            if evidence.wrote:
                if claim.act == "pay" and "link" in evidence.source:
                    continue
                if claim.act is None or not named or shown or claim.act in _IMPLIES[named[0]]:
                    return evidence.source
            elif not claim.acted and (
                shown or (claim.act in (None, "book") and _shows_booking(evidence, index))
            ):
                return evidence.source
        return None


_IMPLIES = {
    "book": ("book", "pay"),
    "move": ("move", "book", "pay", "refund"),
    "cancel": ("cancel", "refund"),
    "refund": ("refund", "cancel"),
    "pay": ("pay",),
}
_BOOKED = re.compile(
    r"book(?:ed|ings?)|reserv(?:ed|ations?|as?)|appointments?|confirm\w+|scheduled|agendad[oa]|agendamentos?|citas?|orders?"
)


def _shows_booking(evidence: Evidence, index: Index) -> bool:
    """A look-up of something that the customer already has, unlike a list of free slots."""
    return any(_BOOKED.fullmatch(word) for word in (*index.words, *evidence.source.split("_")[1:])) and bool(
        index.firm
    )
