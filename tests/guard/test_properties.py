"""Any value is backed in each of its spellings, and no other is. Babel writes the spellings."""

from datetime import UTC, date, datetime, time
from decimal import Decimal

from babel.dates import format_date, format_time
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from onereply.guard.consent import plain_answer
from onereply.guard.evidence import Evidence, Setting
from onereply.guard.grounding import check
from onereply.guard.promises import promises_person
from onereply.guard.sensitive import DEFAULT_TOPICS, asked_topics, only_asks

NOW = datetime(2026, 3, 6, 10, tzinfo=UTC)
LOCALES = st.sampled_from(
    [("en_US", "USD"), ("pt_BR", "BRL"), ("es_MX", "MXN"), ("es_ES", "EUR"), ("th_TH", "THB")]
)
AMOUNTS = st.decimals(Decimal("0.01"), 10**6, places=2)
TIMES = st.builds(time, st.integers(0, 23), st.integers(0, 59))
DAYS = st.dates(date(2026, 3, 9), date(2027, 12, 31))
PIECES = (
    "0 1 7 12 30 99 2569 1e9 ๑ ٣ ² . , : / - $ R$ € % h am pm T Z at de "
    "dia March may sábado next tomorrow million mil "
    "hundred two hours dias โมง บาท ล้าน หมอ Dr. Ana İ ß total booked "
    "http:// a.co @ + ( ? ! \n \x00 \ud800 2026-02-30"
)
TEXTS = st.lists(st.sampled_from(PIECES.split(" ") + [" "] * 30), max_size=25).map("".join) | st.text(
    max_size=40
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["price", "start", "end", "status", "hours", "currency"]) | TEXTS,
            inner,
            max_size=3,
        )
    ),
    max_leaves=8,
)


def backed(reply, result, locale, kind="skill"):
    facts = check(reply, [Evidence(kind, "source", result)], Setting(NOW, locale.replace("_", "-")))
    assert facts, reply
    return all(fact.source for fact in facts)


@given(AMOUNTS, AMOUNTS, LOCALES)
def test_prices(true, other, place):
    locale, currency = place
    for said in (true, other):
        reply = format_currency(said, currency, locale=locale)
        assert backed(reply, {"price": float(true)}, locale) == (said == true)
        assert not backed(reply, reply, locale, "customer")


@given(TIMES, TIMES, LOCALES)
def test_times(true, other, place):
    for said in (true, other):
        reply = format_time(said, "short", locale="en_US") if place[0] == "en_US" else f"{said:%H:%M}"
        assert backed(reply, {"slots": [f"{true:%H:%M}"]}, place[0]) == (said == true)


@given(DAYS, DAYS, LOCALES, st.sampled_from(["short", "medium", "long", "full"]))
def test_dates(true, other, place, style):
    for said in (true, other):
        reply = format_date(said, style, locale=place[0])
        assert backed(reply, {"date": true.isoformat()}, place[0]) == (said == true), reply


@given(TEXTS, JSON, JSON, st.sampled_from(["skill", "knowledge", "customer", "memory"]), st.booleans())
def test_any_reply_and_any_result_can_be_checked(reply, result, arguments, kind, wrote):
    evidence = [Evidence(kind, "source", result, arguments, wrote)]
    facts = check(f"{reply} $5 at 9:00", evidence, Setting(NOW))
    assert all(fact.text and fact.source in (None, "source", "clock", "arithmetic") for fact in facts)


@given(TEXTS)
def test_any_text_can_be_read(text):
    assert plain_answer(text) in ("yes", "no", None)
    assert {promises_person(text), only_asks(text)} <= {True, False}
    assert set(asked_topics(text, DEFAULT_TOPICS)) <= set(DEFAULT_TOPICS)
