"""Times of day and durations, which share spellings such as "1h30"."""

import re
from collections.abc import Iterator
from decimal import Decimal

from onereply.guard.numerals import number
from onereply.guard.scanner import BARE, TAKEN, Key, Scanner

MINUTES: dict[str, Decimal | int] = {
    "second": Decimal(1) / 60,
    "minute": 1,
    "hour": 60,
    "day": 1440,
    "week": 10080,
}
MINUTES |= {"month": 43200, "year": 518400}
UNITS = {
    spelling: unit
    for unit, spellings in {
        "minute": "minutes minute mins min minutos minuto นาที",
        "hour": "hours hour hrs hr hs h horas hora ชั่วโมง ชม. ชม",
        "day": "days day nights night dias dia noites noite noches noche diarias วัน คืน",
        "week": "weeks week semanas semana สัปดาห์ อาทิตย์",
        "month": "months month meses mes เดือน",
        "year": "years year anos ano ปี",
    }.items()
    for spelling in spellings.split()
}

_START = r"(?=\d)(?<![\d.,:/])(?<![a-z])"
_CELL = r"(?=\d)(?<!\d)(?<!\d[.:/])(?<![a-z])"
_TO = r"(?: ?- ?| (?:to|until|till|or|and|as|a|ate|ou|e|o|y|a las|hasta las) | ?(?:ถึง|หรือ) ?)"
_AM = r"a\.? ?m\b\.?(?<!a m)|in the morning|d[ae] (?:manha|madrugada)|(?:de|por) la (?:manana|madrugada)"
_PM = (
    r"p\.? ?m\b\.?|in the (?:afternoon|evening)|at night|tonight|d[ae] (?:tarde|noite)"
    r"|(?:de|por) la (?:tarde|noche)|del mediodia"
)
_HALF_DAY = rf"(?: ?(?:(?P<am>{_AM})|(?P<pm>{_PM})))"
_FRACTIONS = {"half": 30, "quarter": 15, "meia": 30, "media": 30, "cuarto": 15, "ครึ่ง": 30}

_CLOCK = re.compile(
    rf"(?:(?P<part>half|quarter|\b\d\d?)(?: minutes)? (?P<way>past|after|to(?<=quarter to)|para as) |{_CELL})"
    r"(?P<hour>\d\d?)"
    r"(?:(?P<mark>[:.h])(?P<minute>[0-5]\d)(?::[0-5]\d)?(?:min)?"
    r"| (?P<said>[0-5]\d)(?= ?[ap]\.?m\b|[.,?!](?!\d)|$| (?:is|on|or|in the|tomorrow)\b))?(?!\d|[.,]\d{3})"
    r"(?P<unit> ?(?:o'? ?clock|horas?|hrs?|hs|h|en punto|em ponto)\b| ?(?:น\.|นาฬิกา|น(?![ก-๎])))?"
    r"(?: (?P<sign>e|y|menos) (?P<extra>meia|media|cuarto|[1-5]\d\b(?![:h]| ?horas)|5\b(?![:h]))"
    r"(?: minutos)?)?"
    rf"{_HALF_DAY}?"
)
_AT = re.compile(
    r"(?:\b(?:at|(?:come|arrive|be here) (?:around|by)|as|das|pelas|las|a la|ate as|a partir d[ae]s?)"
    r"|เวลา(?<!ใช้เวลา)(?<!ระยะเวลา)|ตอน) ?$"
)
_AT_END = re.compile(
    r" ?(?:[,;!?)\n]|\.(?!\d)|$)|(?: (?:on|today|tomorrow|sharp|with|or"
    r"|and|then|is|works|de|do|na|no|com|ou|e|as"
    r"|esta|hoje|amanha|del|el|con|o|y|a|hoy|manana)\b| \x00)"
)
_LASTS = re.compile(
    r"(?:\b(?:takes?|lasts?|within|for|in|duration|dura\w*|leva\w*|demora\w*|tarda\w*|toma|em|en|por|cerca de"
    r"|dentro de|com|con|about|aproximadamente|ate|hasta)|ใช้เวลา|ภายใน):? ?"
    r"(?:about |around |de |uns |umas |unas )?$"
)
_NOTICE = re.compile(
    r" (?:de antecedencia|de anticipacion|de antelacion|antes|de duracao|before|notice|in advance)"
)
_DAY_PART_BEFORE = re.compile(r"\b(?:(morning)|afternoon|evening|night) $")
_LISTED = re.compile(rf"{_START}(\d\d?)(?=(?:, \d\d?){{0,5}},?{_TO}\x00)")
_MAYBE_HOUR = re.compile(
    rf"{_START}(?:(?:(?<=about )|(?<=have )|(?<=does )|(?<=would ))\d\d?(?=[?.](?!\d)| work| or \d)"
    r"|\d\d?(?= is (?:free|available|open)))"
)
_OPENING_HOURS = re.compile(rf"{_START}(\d\d?)(?: ?- ?| to | as | a )(\d\d?)(?![\d/-])")
_OPEN = re.compile(r"\b(?:open|hours(?: are|:)|abrimos)(?: from| de)? $")
_NAMED = re.compile(
    r"\b(?:(?:12 )?(?:noon|midday)|meio[- ]dia|mediodia|(?P<night>midnight|meia[- ]noite|medianoche))\b"
    r"(?P<half> e meia| y media)?"
    r"|เที่ยง(?<!มื้อเที่ยง)(?<!อาหารเที่ยง)(?<!พักเที่ยง)(?!ตรง)(?P<thai_night>คืน)?(?:วัน(?![ก-๎]))?(?P<thai_half>ครึ่ง)?"
)
_THAI = re.compile(
    r"(?:(?P<lead>บ่าย|ตี) ?(?P<led>\d\d?)(?![\d:.])(?: ?โมง)?|(?P<one>บ่ายโมง)"
    r"|(?<![\d:.])(?P<hour>\d\d?) ?(?P<unit>โมง|ทุ่ม)|(?P<first>ทุ่ม)(?=ครึ่ง|นึง|ตรง|1))"
    r"(?P<part>เช้า|เย็น)?(?: ?(?P<half>ครึ่ง)| ?(?P<minute>[1-5]\d|5)(?![\d:.]| ?(?:โมง|บาท))(?: ?นาที)?)?"
)

_UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_COUNT = r"\d{1,4}(?:[.,]\d\d?)?"
_DURATION = re.compile(
    rf"{_CELL}(?:(?P<other>{_COUNT})(?: ?- ?| (?:to|or|a|ou|o) | ?ถึง ?))?"
    rf"(?P<count>{_COUNT})(?P<and_half> and a half)?[ -]?"
    rf"(?:(?:business|working|calendar|more|full) )?(?P<unit>{_UNIT})(?![a-z]|\d\d?[a-ln-z])"
    r"(?:(?P<half> and a half| e meia| y media| e meio| y medio|ครึ่ง)"
    r"|,? ?(?:and |e |y )?(?P<minutes>\d\d?) ?(?:minutes?|minutos?|mins?|m|นาที)(?![a-z]))?"
)
_SAID_DURATIONS = {
    "half an hour": 30, "half hour": 30, "half-hour": 30, "quarter of an hour": 15, "an hour and a half": 90,
    "an hour": 60, "meia hora": 30, "media hora": 30, "hora y media": 90, "ครึ่งชั่วโมง": 30, "ชั่วโมงครึ่ง": 90,
    "in a week": 10080, "within a week": 10080, "takes a week": 10080, "in a month": 43200,
}  # fmt: skip
_SAID_DURATION = re.compile("|".join(sorted(_SAID_DURATIONS, key=len, reverse=True)))
_AGE = re.compile(r"[ -](?:old|of age|de idade|de edad)")


def span_keys(count: Decimal, unit: str) -> list[Key]:
    """A length of time in minutes."""
    return [("duration", round(count * MINUTES[unit], 2))]


def _at(hour: int, minute: int) -> Key:
    return ("time", (hour * 60 + minute) % 1440)


def _clock(scanner: Scanner, match: re.Match[str]) -> Iterator[Key]:
    hour, mark, unit = int(match["hour"]), match["mark"], (match["unit"] or "").strip()
    minute = int(match["minute"] or match["said"] or 0)
    for part, back in (
        (match["part"], match["way"] in ("to", "para as")),
        (match["extra"], match["sign"] == "menos"),
    ):
        if part:
            minute += (_FRACTIONS.get(part) or int(part)) * (-1 if back else 1)
    if hour > 24:
        return
    am, pm = match["am"], match["pm"]
    if (
        not (am or pm)
        and (said := scanner.before(match, _DAY_PART_BEFORE, 11))
        and scanner.after(match, _AT_END)
    ):
        am, pm = said[1], not said[1]
    if am or pm:
        midnight = hour == 12 and match[0].endswith(("night", "noite", "noche"))
        yield _at(hour if hour > 12 else hour % 12 + (12 if pm and not midnight else 0), minute)
        return
    at = scanner.before(match, _AT, 14)
    if at and scanner.language == "en" and scanner.written(at).lower() == "as ":
        at = None
    if mark == "h" or (unit.startswith("h") and not mark):
        if (
            not at
            and (scanner.before(match, _LASTS) or scanner.after(match, _NOTICE))
            and hour not in range(13, 24)
        ):
            return
        if not at and (
            hour == 24
            or (unit.startswith("hora") and hour < 13)
            or (scanner.language == "en" and unit.startswith("hr"))
        ):
            return
        if not at:
            yield from span_keys(Decimal(hour * 60 + minute), "minute")
    elif mark == ".":
        if not (unit or at or scanner.after(match, _DOTTED_RANGE)):
            return
    elif match["said"]:
        # "Two thirty" is a time, and "2 30" only after "at".
        if not (at or (hour <= 12 and scanner.written(match, "hour").isalpha())):
            return
    elif not (mark or unit or match["part"] or (at and (match["extra"] or scanner.after(match, _AT_END)))):
        return
    yield _at(hour, minute)
    # Without "am" or "pm", "2:30" and "at 9" may be after noon; "02:30", "9:30" and "9h" are not.
    twelve_hour = mark != "h" and unit not in ("h", "hs", "น.", "นาฬิกา") and not match["hour"].startswith("0")
    if twelve_hour and 1 <= hour <= (7 if mark else 11):
        yield _at(hour + 12, minute)


_DOTTED_RANGE = re.compile(
    r" ?(?:-|ถึง|,|และ|หรือ) ?\d\d?\.\d\d(?: ?(?:,|และ|หรือ) ?\d\d?\.\d\d){0,8} ?(?:น|h|[ap]m)"
)


def _thai(_: Scanner, match: re.Match[str]) -> Iterator[Key]:
    hour = int(match["led"] or match["hour"] or 1)
    minute = 30 if match["half"] else int(match["minute"] or 0)
    if match["unit"] == "ทุ่ม" or match["first"]:
        yield _at(hour + 18, minute)
    elif match["lead"] == "ตี" or hour > 12:
        yield _at(hour, minute)
    elif match["lead"] or match["one"] or match["part"] == "เย็น":
        yield _at(hour + 12, minute)
    elif match["part"] == "เช้า":
        # The old count of morning hours starts at seven.
        yield _at(hour + 6 if hour <= 5 else hour, minute)
    else:
        yield _at(hour + 12 if hour <= 6 else hour, minute)
        if hour == 6:
            yield _at(hour, minute)


def _named(_: Scanner, match: re.Match[str]) -> Iterator[Key]:
    yield _at(
        0 if match["night"] or match["thai_night"] else 12, 30 if match["half"] or match["thai_half"] else 0
    )


def _either_half(hour: int) -> list[Key]:
    return [_at(hour, 0), *([_at(hour + 12, 0)] if hour < 12 else [])] if hour <= 24 else []


def _maybe_hour(_: Scanner, match: re.Match[str]) -> list[Key]:
    keys = _either_half(int(match[0]))
    return [*keys, BARE] if keys else []


def _opening_hours(match: re.Match[str]) -> list[Key]:
    opens, closes = int(match[1]), int(match[2])
    if not (5 <= opens <= 24 and closes <= 24):
        return []
    return [_at(opens, 0), _at(closes if closes > opens else closes + 12, 0)]


def _duration(scanner: Scanner, match: re.Match[str]) -> Iterator[Key]:
    count, unit = number(match["count"]), UNITS[match["unit"]]
    half = match["half"] or match["and_half"]
    if not scanner.source:
        # "One minute, please", "tenha um dia lindo" and "elige una hora" measure nothing.
        article = count == 1 and scanner.written(match, "count").isalpha() and not (half or match["minutes"])
        if article and (unit == "minute" or not scanner.before(match, _LASTS)):
            return
        if unit == "year" and scanner.after(match, _AGE):
            return
    if match["other"]:
        other = number(match["other"])
        scanner.add("duration", match.span("other"), [*span_keys(other, unit), ("span", other)])
    count += Decimal("0.5") if half else 0
    yield from span_keys(count * MINUTES[unit] + int(match["minutes"] or 0), "minute")
    if not scanner.source and not match["minutes"]:
        yield ("span", count)


def _said_duration(scanner: Scanner, match: re.Match[str]) -> list[Key]:
    """ "$80 an hour" is a rate."""
    is_rate = match[0] == "an hour" and scanner.rest.endswith(f"{TAKEN} ", 0, match.start())
    return [] if is_rate else span_keys(Decimal(_SAID_DURATIONS[match[0]]), "minute")


_COMPACT = re.compile(rf"{_CELL}(\d\d?)h([0-5]\d)(?:min|m)?\b")


def take_times(scanner: Scanner) -> None:
    """Times of day, then durations."""
    if scanner.language == "th":
        scanner.take("time", _THAI, _thai)
    known = len(scanner.mentions)
    scanner.take("time", _CLOCK, _clock)
    starts = {mention.start for mention in scanner.mentions[known:]}
    scanner.take("duration", _COMPACT, lambda _, m: span_keys(Decimal(int(m[1]) * 60 + int(m[2])), "minute"))
    scanner.take("duration", _DURATION, _duration)
    if starts and TAKEN in scanner.rest:
        # The first hours of "9, 10 or 11 am" borrow the last one's mark.
        scanner.take("time", _LISTED, lambda _, match: _either_half(int(match[1])))
    if not scanner.source:
        scanner.take("time", _MAYBE_HOUR, _maybe_hour)
    for match in _OPENING_HOURS.finditer(scanner.rest):
        if scanner.source or scanner.before(match, _OPEN):
            for end, key in enumerate(_opening_hours(match), 1):
                scanner.add("time", match.span(end), [key])


def take_worded_times(scanner: Scanner) -> None:
    """Times and durations that hold no number."""
    scanner.take("time", _NAMED, _named)
    scanner.take("duration", _SAID_DURATION, _said_duration)
