"""What one piece of evidence backs, as sets to look values up in."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from decimal import Decimal
from functools import lru_cache

from pydantic import JsonValue

from onereply.guard.amounts import ANY, currency_of
from onereply.guard.dates import date_keys, days_meant
from onereply.guard.evidence import Evidence, Setting
from onereply.guard.fields import Field, field_of, is_unavailable, number_keys, says_available
from onereply.guard.mentions import scan
from onereply.guard.names import WORD, thai_names
from onereply.guard.numerals import NUMBER, number
from onereply.guard.scanner import Key
from onereply.guard.text import THAI, clean, fold
from onereply.guard.times import span_keys

_STAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?")
_NUMBER = re.compile(rf"-?({NUMBER})")
_PERIOD = re.compile(r"PT(?=\d)(?:(\d{1,4})H)?(?:(\d{1,5})M)?")
_CODE = re.compile(r"[A-Za-z]+[\d_]\w*")
_THAI_RUN = re.compile(f"[{THAI}]+")
_CSV_ROW = re.compile(r"^[^\n,]*(?:,(?! )[^\n,]*){2,}$", re.MULTILINE)
_WHEN = ("date", "month-day", "day", "weekday")
_DEEPEST = 40


@dataclass
class Index:
    """The values in one source."""

    firm: set[Key] = field(default_factory=set)
    ruled_out: set[Key] = field(default_factory=set)
    """Busy slots and echoed arguments: a reply may only say that these are not to be had."""
    words: dict[str, set[int]] = field(default_factory=dict)
    """Each word, and the records or lines that hold it."""
    totals: set[Decimal] = field(default_factory=set)
    """The sums of one field over the items of a list."""
    counts: set[int] = field(default_factory=set)
    text: str = ""
    kinds: set[object] = field(default_factory=set)
    amounts: dict[Decimal, set[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Frame:
    """What reading a source depends on, beside the source."""

    today: date
    zone: tzinfo | None
    locale: str
    standing: bool
    """A document, where "Saturday" means every Saturday."""


def _stamp(written: str, zone: tzinfo | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(written)
        return moment.astimezone(zone).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None


def _moment_keys(moment: datetime) -> list[Key]:
    return [*date_keys(moment.date()), ("time", moment.hour * 60 + moment.minute)]


def _text_keys(text: str, frame: _Frame) -> frozenset[Key]:
    keys: set[Key] = set()

    def take_stamp(match: re.Match[str]) -> str:
        moment = _stamp(match[0], frame.zone)
        keys.update(_moment_keys(moment) if moment else ())
        return ";"

    text = _STAMP.sub(take_stamp, text).strip(";")
    if not text or _CODE.fullmatch(text):
        return frozenset(keys)
    if period := _PERIOD.fullmatch(text):
        return frozenset(span_keys(Decimal(int(period[1] or 0) * 60 + int(period[2] or 0)), "minute"))
    # In "Cut,80,45" the commas part cells; in "Corte;80,50" and in quoted cells they are decimal.
    text = _CSV_ROW.sub(
        lambda row: row[0] if re.search(r'[;|"\t$]', row[0]) else row[0].replace(",", ";"), text
    )
    for mention in scan(clean(text), frame.today, frame.locale, source=True).mentions:
        for key in mention.keys:
            keys.add(key)
            if key[0] == "weekday" and frame.standing:
                keys.add(("every", key[1]))
            elif key[0] in _WHEN:
                keys.update(each for day in days_meant(key, frame.today)[:1] for each in date_keys(day))
    return frozenset(keys)


_short_text_keys = lru_cache(maxsize=8192)(_text_keys)


class _Reader:
    """Walks a JSON value into an index."""

    def __init__(self, frame: _Frame, arguments: "Index | None" = None, passed: JsonValue = None) -> None:
        self.frame = frame
        self.index = Index()
        self.echoes = arguments or Index()
        self.passed = passed if isinstance(passed, dict) else {}
        self.records = 0
        self.texts: list[str] = []
        self.found_something = False

    def read(self, value: JsonValue) -> Index:
        self._walk(value, Field(), 0, 0)
        index = self.index
        index.text = "\n".join(self.texts)
        if self.found_something:
            # Real slots or records for the day that was asked about make that day sayable.
            index.firm.update(key for key in self.echoes.firm if key[0] in _WHEN)
        index.ruled_out |= self.echoes.firm
        for key in index.firm:
            index.kinds.add(key[0])
            if key[0] == "price" and isinstance(key[1], Decimal):
                index.amounts.setdefault(key[1], set()).add(str(key[2]))
        return index

    def _walk(self, value: JsonValue, place: Field, record: int, depth: int) -> dict[str, Decimal]:
        """Index a value, and give its amounts by path, for the list that holds it to add up."""
        if depth > _DEEPEST or value is None or isinstance(value, bool):
            return {}
        if isinstance(value, dict):
            return self._object(value, place, depth)
        if isinstance(value, list):
            self.index.counts.add(len(value))
            sums: dict[str, Decimal] = {}
            for item in value:
                self.records += 1
                for path, amount in self._walk(
                    item, place.within(listed=True), self.records, depth + 1
                ).items():
                    sums[path] = sums.get(path, 0) + amount
            self.index.totals.update(sums.values())
            return {}
        if isinstance(value, str):
            if value[:1] in ("{", "[") and (inner := _parsed(value)) is not None:
                return self._walk(inner, place, record, depth + 1)
            if not (plain_number := _NUMBER.fullmatch(value)):
                self._text(value, place, record)
                return {}
            keys = number_keys(number(fold(plain_number[1])), place, self.frame.zone)
        else:
            keys = number_keys(abs(Decimal(str(value))), place, self.frame.zone)
        self._keep(keys, place, whole=True)
        return {"": key[1] for key in keys if key[0] == "price" and isinstance(key[1], Decimal)}

    def _object(self, value: dict[str, JsonValue], place: Field, depth: int) -> dict[str, Decimal]:
        self.records += 1
        record = self.records
        currency = value.get("currency") or value.get("moeda") or value.get("moneda")
        place = place.within(
            currency=currency_of(currency) if isinstance(currency, str) else ANY,
            busy=is_unavailable(value),
            confirmed=says_available(value),
            minor="amount_total" in value or "unit_amount" in value,
        )
        amounts = {}
        for name, item in value.items():
            inner = field_of(name, place)
            if name in self.passed and item == self.passed[name]:
                inner = inner.within(repeated=True)
            if item not in (None, [], {}):
                self._label(name, inner, record)
            for path, amount in self._walk(item, inner, record, depth + 1).items():
                amounts[f"{name}.{path}"] = amount
        start, end = (
            value.get(name) or value.get(f"{name}_time") or value.get(f"{name}s_at")
            for name in ("start", "end")
        )
        if isinstance(start, str) and isinstance(end, str):
            first, last = _stamp(start, self.frame.zone), _stamp(end, self.frame.zone)
            if first and last:
                self.index.firm.update(span_keys(Decimal((last - first).total_seconds()), "second"))
        return amounts

    def _label(self, name: str, place: Field, record: int) -> None:
        """A key can be data too, as in {"2026-03-07": [...]} or {"Dr. Ana": [...]}."""
        if place.is_data:
            self._text(name, place, record)
        for word in place.words:
            self.index.words.setdefault(word, set()).add(record)

    def _text(self, text: str, place: Field, record: int) -> None:
        self._keep(
            (_short_text_keys if len(text) < 200 else _text_keys)(text, self.frame),
            place,
            whole=len(text) < 30,
        )
        folded = fold(clean(text))
        self.texts.append(folded)
        echoed = self.echoes.words if self._may_echo(place, whole=len(text) < 80) else {}
        for line in folded.split("\n"):
            words = WORD.findall(line)
            if not line.isascii():
                words += _THAI_RUN.findall(line) + [name.words[0] for name in thai_names(line, source=True)]
            for word in words:
                if word not in echoed:
                    self.index.words.setdefault(word, set()).add(record)
            self.records += 1
            record = self.records

    def _may_echo(self, place: Field, *, whole: bool) -> bool:
        """An item of a list of results is a finding even if it was asked for. So is a slot called free."""
        return place.echo or not (place.confirmed or (place.listed and whole))

    def _keep(self, keys: Iterable[Key], place: Field, *, whole: bool) -> None:
        may_echo = self._may_echo(place, whole=whole)
        for key in keys:
            if key[0] == "price":
                if (may_echo or place.repeated or not place.listed) and key[1] in self.echoes.amounts:
                    continue
                self.index.firm.add((*key[:2], key[2] or place.currency))
            elif (may_echo and key in self.echoes.firm) or (place.busy and key[0] in ("time", *_WHEN)):
                self.index.ruled_out.add(key)
                continue
            else:
                self.index.firm.add(key)
            self.found_something |= not place.busy and (key[0] in ("time", "price") or place.listed)
        self.found_something |= place.confirmed


def _parsed(text: str) -> JsonValue:
    """JSON inside a string, as MCP tools return it."""
    try:
        parsed: JsonValue = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return parsed


@lru_cache(maxsize=512)
def _index(serialised: str, wrote: bool, frame: _Frame) -> Index:
    value, arguments = json.loads(serialised)
    if wrote:
        return _Reader(frame).read({"result": value, "written": arguments})
    echoes = _Reader(frame).read(arguments) if arguments else None
    return _Reader(frame, echoes, arguments).read(value)


def index_of(evidence: Evidence, setting: Setting) -> Index:
    """The index of a source. It is cached, since each turn brings most of the last one's evidence again."""
    zone = setting.now.tzinfo
    today = (evidence.at or setting.now).astimezone(zone).date()
    standing = evidence.kind in ("agent", "knowledge", "skill")
    frame = _Frame(today, zone, setting.language, standing)
    return _index(json.dumps([evidence.value, evidence.arguments], default=str), evidence.wrote, frame)
