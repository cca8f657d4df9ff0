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
_CAPITALISED = r"[A-ZÀ-ÖØ-Þ][^\W\d_\u0e01-\u0e4e]*+(?![\d_])"
_RUN = re.compile(
    rf"(?<![A-Za-zÀ-ÿ\d_'’]){_CAPITALISED}(?:(?:[ '’-]|(?:(?<=\b[DMS]r)|(?<=\b[DS]ra)|(?<=\bMrs)|(?<=\bMs)|(?<=Prof))\. ?){_CAPITALISED}){{0,11}}"
)
_MID_SENTENCE = re.compile(r"(?:[a-z0-9\u0e01-\u0e4e][,;]?|&|[a-z]\)) ?[\"'(]? ?$")
_LABEL = re.compile(r"(?: (?:[a-z]{1,3} )?[a-z]+){0,2}(?: \([^)\n]{0,40}\)| \d+)?:")
_WHO_LABEL = re.compile(
    r"\b(?:name|with|doctor|dentist|stylist|practitioner|therapist|provider|professional|passenger|patient|nome|profissional"
    r"|medic[oa]|dentista|paciente|nombre|profesional|is|called|are): ?$"
)
_ACTS_AS_NAME = re.compile(
    r"(?:'s)? (?:is (?:an? |available|free|in |at |on |our |located|playing|one )|has |can |will (?:see|be (?:your|with))|works|leaves|departs"
    r"|(?:esta|estara) (?:livre|libre|disponi)|tem |atende|pode |vai (?:te )?atender|tiene |puede |atiende|te atender)"
)
_GLOSS = re.compile(r"(?: [A-Z][a-z]+){0,2} \(([A-Z]{3})\)")

_THAI_TITLE = r"(?:คุณหมอ|หมอ|แพทย์หญิง|นายแพทย์|ทันตแพทย์หญิง|ทพญ\.|ทพ\.|นพ\.|พญ\.|ดร\.|ช่าง|คุณ(?<!ขอบคุณ))"
_THAI_NAME = re.compile(rf"({_THAI_TITLE}) ?(?=([{THAI}]{{2,30}}))")
_THAI_ADDRESSED = re.compile(r"(?:กับ|โดย|สวัสดี(?:ค่ะ|ครับ)?|ขอบคุณ(?:ค่ะ|ครับ)?|ชื่อ) ?$")
_THAI_FUNCTION = re.compile(
    "ค่ะ|คะ|ครับ|นะ|จะ|ว่าง|ได้|ที่|มี|ไม่|เป็น|และ|หรือ|วัน|เวลา|ตอน|ใน|ให้|ของ|กับ|อยู่|เข้า|ออก|ยัง|แล้ว|คน|ท่าน|ไหน|ต้อง|สามารถ|พรุ่งนี้"
    "|ช่วง|ราคา|เรียบร้อย|ก่อน|หลัง|เพื่อ|ทุก|ประจำ|แนะนำ|ตรวจ|รับ|ดูแล|นัด|คิว|สะดวก|อีก|เลย|โดย|ด้วย|บ่าย|เต็ม|หยุด|คือ|กำลัง|ทราบ"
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


def _latin(scanner: Scanner, text: str) -> Iterator[Name]:
    folded = scanner.folded
    for match in _RUN.finditer(text):
        start, end = match.span()
        written = re.findall(r"[^\W\d_]+", match[0])
        words = [fold(word) for word in written]
        title = next((place for place, word in enumerate(words[:-1]) if word in _TITLES), None)
        if title is not None:
            named = [word for word in words[title + 1 :] if len(word) > 1 and word not in _TITLES]
            if named:
                yield Name(start, end, (named[0], *(word for word in named[1:] if not _everyday(word))), True)
            continue
        # Capitals throughout mark a code or emphasis.
        kept = [
            word
            for word, shown in zip(words, written, strict=True)
            if not (_everyday(word) or shown.isupper())
        ]
        if not kept:
            continue
        lead = max(0, start - 16)
        if not (_MID_SENTENCE.search(folded, lead, start) or _WHO_LABEL.search(folded, lead, start)):
            # Here a capital proves nothing: any sentence, label or heading starts with one.
            line = folded[max(0, start - 8) : start].rpartition("\n")[2]
            if _LABEL.match(folded, end) or "#" in line:
                continue
            if kept[0] == words[0] and not _ACTS_AS_NAME.match(folded, end):
                kept = kept[1:]
        elif folded[end : end + 1] == ":" and "\n" in folded[max(0, start - 30) : start]:
            continue
        if kept:
            gloss = _GLOSS.match(text, end)
            yield Name(start, end, tuple(kept), code=gloss[1].lower() if gloss else None)


def thai_names(folded: str, *, source: bool = False) -> Iterator[Name]:
    """Thai has no capitals or spaces: a name runs from a title to the next function word."""
    for match in _THAI_NAME.finditer(folded):
        # "คุณ" is also plain "you".
        if (
            match[1] == "คุณ"
            and not source
            and not _THAI_ADDRESSED.search(folded, max(0, match.start() - 12), match.start())
        ):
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
