"""What the keys of a skill's JSON say about the values under them."""

import re
from datetime import datetime, tzinfo
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from pydantic import JsonValue

from onereply.guard.amounts import ANY, currency_of
from onereply.guard.dates import SHORT_WEEKDAYS, date_keys
from onereply.guard.scanner import Key
from onereply.guard.text import fold
from onereply.guard.times import UNITS, span_keys

_MEANINGS = {
    meaning: frozenset(words.split())
    for meaning, words in {
        "cents": "cents centavos minor satang centimos",
        "percent": "percent percentage pct percentual porcentaje",
        "price": "price prices cost costs fee fees fare amount balance rent charge deposit preco precos valor "
        "valores precio precios costo tarifa taxa ราคา",
        "span": "duration length duracao duracion wait eta prazo plazo time tempo stay ระยะเวลา",
        "other": "id ids number count quantity qty seats stock rating stars zip cep phone telefone year age code "
        "status version page index lat lng latitude longitude four last4 baggages floor room score rank",
    }.items()
}
_BUSY = frozenset(
    "busy taken unavailable occupied blocked ocupado ocupados ocupadas indisponiveis full".split()
)
_ECHO = frozenset(
    "query request requested args arguments params parameters input echo asked received".split()
)
_FREE_FLAGS = ("available", "is_available", "free", "is_free", "disponivel", "disponible", "livre")
_KEY_WORD = re.compile(r"[A-ZÀ-Þ]?[a-zß-ÿ]+|[A-Z]+(?![a-z])|[\u0e01-\u0e4e]+")
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_DAY_KEY = re.compile(
    r"day$|^(?:segunda|terca|quarta|quinta|sexta|sabado|domingo|lunes|martes|miercoles|jueves|viernes|tomorrow|weekdays|weekends?)$"
)
_EPOCHS = range(10**9, 4 * 10**9)


class Field(NamedTuple):
    """Where a value sits in a result."""

    meaning: str = ""
    """What a number here is: a key of `_MEANINGS`, a unit of time, or "" when no key has said."""
    currency: str = ANY
    words: tuple[str, ...] = ()
    is_data: bool = False
    listed: bool = False
    busy: bool = False
    confirmed: bool = False
    echo: bool = False
    repeated: bool = False
    minor: bool = False

    def within(self, **changes: str | bool) -> "Field":
        """What holds further down: whatever is set here stays set unless a change sets it anew."""
        changed = {name: value for name, value in changes.items() if value}
        return self._replace(**changed) if changed else self  # type: ignore[arg-type]


@lru_cache(maxsize=4096)
def _below(name: str, parent: Field) -> Field:
    words = tuple(fold(word) for word in _KEY_WORD.findall(name))
    meanings = [meaning for meaning, known in _MEANINGS.items() if not known.isdisjoint(words)]
    unit = next((UNITS[word] for word in words if word in UNITS), "second" if "seconds" in words else "")
    if (
        unit
        and not {"cents", "price"}.intersection(meanings)
        and words not in (("min",), ("year",), ("day",))
    ):
        meanings = [unit]
    if words[-1:] == ("id",):
        meanings = ["other"]
    meaning = meanings[0] if meanings else parent.meaning
    if meaning == "price" and parent.meaning == "cents":
        meaning = "cents"
    codes = [word for word in words if word in ("usd", "brl", "eur", "thb", "mxn", "gbp")]
    return parent._replace(
        meaning=meaning,
        currency=currency_of(codes[0]) if codes else parent.currency,
        words=words,
        is_data=not _IDENTIFIER.fullmatch(name)
        or name.lower() in SHORT_WEEKDAYS
        or bool(_DAY_KEY.search(name.lower())),
        busy=parent.busy or not _BUSY.isdisjoint(words),
        echo=parent.echo or not _ECHO.isdisjoint(words),
    )


def field_of(name: str, parent: Field) -> Field:
    """The place under a key."""
    return _below(name[:200], parent)


def is_unavailable(record: dict[str, JsonValue]) -> bool:
    """The record says that its slot is not to be had."""
    status = record.get("status")
    return (
        any(record.get(flag) is False for flag in _FREE_FLAGS)
        or any(record.get(flag) is True for flag in ("busy", "taken"))
        or (isinstance(status, str) and status.lower() in _BUSY)
    )


def says_available(record: dict[str, JsonValue]) -> bool:
    """The record says that its slot is free."""
    return any(record.get(flag) is True for flag in _FREE_FLAGS) or record.get("status") in (
        "available",
        "free",
    )


def number_keys(value: Decimal, place: Field, zone: tzinfo | None) -> list[Key]:
    """What a bare number backs. It is a price unless its key says otherwise, as `{"haircut": 80}` is."""
    if not value.is_finite() or value >= 10**15:
        return []
    keys: list[Key] = [("number", value)]
    if value >= 10**7 and place.meaning not in ("price", "cents"):
        keys.append(("phone", str(int(value))[-8:]))
        if int(value) in _EPOCHS and place.meaning != "other":
            moment = datetime.fromtimestamp(int(value), zone)
            keys += [*date_keys(moment.date()), ("time", moment.hour * 60 + moment.minute)]
    elif place.meaning == "cents" or (place.minor and "amount" in place.words):
        keys.append(("price", value / 100, ANY))
    elif place.meaning in ("", "price"):
        # Sums made in floating point come back as 0.30000000000000004.
        keys.append(("price", round(value, 2), ANY))
        if "discount" in place.words or "desconto" in place.words or "descuento" in place.words:
            keys.append(("percent", value * 100 if value < 1 else value))
    elif place.meaning == "percent":
        keys.append(("percent", value))
    elif place.meaning == "span":
        keys += [("span", value), *span_keys(value, "minute")]
    elif place.meaning != "other":
        keys += span_keys(value, place.meaning)
    return keys
