"""Names in a reply: what follows a title, and capitalised words that are not everyday ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from onereply.guard.everyday import EVERYDAY
from onereply.guard.scanner import Scanner
from onereply.guard.text import THAI, fold

WORD = re.compile(r"[a-zß-ɏ]+")
_TITLES = frozenset(
    "dr dra doctor doctora doutor doutora mr mrs ms miss sr sra srta senhor senhora senor senora prof".split()
)
_LETTERS = re.compile(rf"[^\W\d_{THAI}]+")
_CAPITALISED = rf"[A-ZÀ-ÖØ-Þ][^\W\d_{THAI}]*+(?![\d_])"
_AFTER_ABBREVIATION = (
    r"(?:(?<=\b[DMS]r)|(?<=\b[DS]ra)|(?<=\bMrs)|(?<=\bMs)|(?<=\bSt)|(?<=Prof)|(?<=[a-z] [A-Z]))\. ?"
)
_RUN = re.compile(
    rf"(?<![A-Za-zÀ-ÿ\d_])(?<![a-z]['’]){_CAPITALISED}(?:(?:[ '’-]|['’]s |{_AFTER_ABBREVIATION}){_CAPITALISED}){{0,11}}"
)
_LOWER_TITLED = re.compile(r"\bdra?\. ([a-z]{3,})")
_MID_SENTENCE = re.compile(
    rf"(?:[a-z0-9%{THAI}][,;]?|&|[a-z]\)|[a-z] ?-|(?:[a-z0-9']+ ){{2}}[a-z]+:) ?[\"'(]? ?$"
)
_INTRODUCED = re.compile(r"\b(?:called|named|titled|name is|chamad[oa]|llamad[oa]|se chama|se llama) \"?$")
_LABEL = re.compile(r"(?: (?:[a-z]{1,3} )?[a-z]+){0,2}(?: \([^)\n]{0,40}\)| \d+)?:")
_WHO_LABEL = re.compile(
    r"\b(?:name|with|doctor|dentist|stylist|practitioner|therapist|provider|professional|passenger|patient"
    r"|nome|profissional|medic[oa]|dentista|paciente|nombre|profesional|is|called|are): ?$"
)
_ACTS_AS_NAME = re.compile(
    r"(?:'s)?(?: (?:is|has|was|can|will|would be|works|leaves|departs|offers|plays|sings|directed|stars|by"
    r"|esta|estara|tem|atende|pode|vai|tiene|puede|atiende|te atender[ae]?)\b"
    r"|, (?:an?|which|who|located|by|with an?) )"
)
# Abstract nouns and gerunds open sentences: "Parking is free".
_DERIVED = re.compile(r"...(?:ing|tion|ment|ness|ance|ence|mente|cao|cion|agem|mento|miento)s?$")
_GLOSS = re.compile(r"(?: [A-Z][a-z]+){0,2} \(([A-Z]{3})\)")

_THAI_TITLE = r"คุณหมอ|หมอ|แพทย์หญิง|นายแพทย์|ทพญ\.|ทพ\.|นพ\.|พญ\.|ดร\.|ช่าง|คุณ(?<!ขอบคุณ)"
_THAI_NAME = re.compile(rf"({_THAI_TITLE}) ?(?=([{THAI}]{{2,30}}))")
_THAI_ADDRESSED = re.compile(r"(?:กับ|โดย|สวัสดี(?:ค่ะ|ครับ)?|ขอบคุณ(?:ค่ะ|ครับ)?|ชื่อ) ?$")
_THAI_FUNCTION = re.compile(
    "ค่ะ|คะ|ครับ|นะ|จะ|ว่าง|ได้|ที่|มี|ไม่|เป็น|และ|หรือ|วัน|เวลา|ตอน|ใน|ให้|ของ|กับ|อยู่|เข้า|ออก|ยัง|แล้ว|คน|ท่าน"
    "|ไหน|ต้อง|สามารถ|พรุ่งนี้|ช่วง|ราคา|เรียบร้อย|ก่อน|หลัง|เพื่อ|ทุก|ประจำ|แนะนำ|ตรวจ|รับ|ดูแล|นัด|คิว|สะดวก|อีก|เลย"
    "|โดย|ด้วย|บ่าย|เต็ม|หยุด|คือ|กำลัง|ทราบ|สนใจ|อยาก|อาจ|ควร|เคย|ขอ|ว่า|ไหม|ติด|แจ้ง|ช่วย|ใช้|เรื่อง"
)
_THAI_TRADE = re.compile(
    "ฟัน|ผิว|เด็ก|ตา|ผม|ทำ|ตัด|แต่ง|นวด|เล็บ|เฉพาะ|ผู้|ลูกค้า|กระดูก|ภาพ|สมบัติ|แม่|พ่อ|หมอ|มาก|อายุ|ทั่วไป|เวร"
)


@dataclass(frozen=True)
class Name:
    """`words` are the folded words that a source must hold together."""

    start: int
    end: int
    words: tuple[str, ...]
    titled: bool = False
    code: str | None = None
    """A code in brackets that the name spells out, as in "Houston (IAH)"."""


def _everyday(word: str) -> bool:
    return len(word) < 2 or word in EVERYDAY or word in _TITLES or word.removesuffix("s") in EVERYDAY


def _telling_words(written: list[str], folded: str, start: int, end: int) -> list[str]:
    """The words of a capitalised run that make it a name; none if it is not one."""
    words = [fold(word) for word in written]
    rare = [word for word in words if not _everyday(word)]
    lead = max(0, start - 40)
    # Capitals throughout mark a code or emphasis, unless they are part of a longer name.
    if all(shown.isupper() or _everyday(word) for shown, word in zip(written, words, strict=True)):
        rare = []
    if not rare and (len(words) < 3 or written[-1].isupper()):
        return [word for word in words if len(word) > 1] if _INTRODUCED.search(folded, lead, start) else []
    if _MID_SENTENCE.search(folded, max(0, start - 4), start) or (
        ":" in folded[max(0, start - 3) : start]
        and (_MID_SENTENCE.search(folded, lead, start) or _WHO_LABEL.search(folded, lead, start))
    ):
        is_label = folded[end : end + 1] == ":" and "\n" in folded[lead:start]
        return [] if is_label else rare or [word for word in words if len(word) > 1]
    # Here a capital proves nothing: any sentence, label or heading starts with one.
    if not rare or _LABEL.match(folded, end) or "#" in folded[max(0, start - 8) : start].rpartition("\n")[2]:
        return []
    if rare[0] != words[0] or (_ACTS_AS_NAME.match(folded, end) and not _DERIVED.search(words[0])):
        return rare
    # In "Try Sino" the first word is a verb, and in "Sino Grill" it is not; with no rare word after, it counts.
    return rare[1:] or (rare if len(words) > 1 and len(words[1]) > 1 and not written[1].isupper() else [])


def _latin(scanner: Scanner, text: str) -> Iterator[Name]:
    for match in _RUN.finditer(text):
        written = _LETTERS.findall(match[0])
        words = [fold(word) for word in written]
        if (
            title := next((place for place, word in enumerate(words[:-1]) if word in _TITLES), None)
        ) is not None:
            if named := [word for word in words[title + 1 :] if len(word) > 1 and word not in _TITLES]:
                yield Name(
                    *match.span(), (named[0], *(word for word in named[1:] if not _everyday(word))), True
                )
        elif telling := _telling_words(written, scanner.folded, *match.span()):
            gloss = _GLOSS.match(text, match.end())
            yield Name(*match.span(), tuple(telling), code=gloss[1].lower() if gloss else None)
    for match in _LOWER_TITLED.finditer(scanner.folded):
        if (
            text[match.start(1)].islower()
            and not _everyday(match[1])
            and not _ACTS_AS_NAME.match(f" {match[1]}")
        ):
            yield Name(*match.span(), (match[1],), titled=True)


def thai_names(folded: str, *, source: bool = False) -> Iterator[Name]:
    """Thai has no capitals or spaces: a name runs from a title to the next function word."""
    for match in _THAI_NAME.finditer(folded):
        # "คุณ" is also plain "you".
        addressed = _THAI_ADDRESSED.search(folded, max(0, match.start() - 12), match.start())
        if match[1] == "คุณ" and not (source or addressed):
            continue
        name = _THAI_FUNCTION.split(match[2], maxsplit=1)[0]
        if len(name) >= 2 and not _THAI_TRADE.match(name):
            yield Name(match.start(), match.end() + len(name), (name,), titled=match[1] != "คุณ")


def find_names(scanner: Scanner) -> list[Name]:
    """The names in what the other readers left: "March" and "Saturday" are already dates."""
    letters = list(scanner.text)
    for mention in scanner.mentions:
        letters[mention.start : mention.end] = "0" * (mention.end - mention.start)
    names = list(_latin(scanner, "".join(letters)))
    return names + list(thai_names(scanner.folded)) if scanner.language == "th" else names
