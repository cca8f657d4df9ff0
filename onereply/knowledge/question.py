"""The words of a question that say what it is about."""

import re

from onereply.guard.text import THAI, plain
from onereply.search.keywords import terms

_MAX_WORDS = 48
_FILLERS = frozenset(
    plain(
        "a about am an and any are as at be by can could did do does for from get got had has have hello hi"
        " how i if in is it its just know like ll m many me much my need of on or our please s should so some"
        " t tell than thank thanks that the their there these they this to us ve want was we were what when"
        " where which who why will with would you your"
        " ao aos as até boa bom com como da das de do dos e é ela ele em essa esse esta está este eu favor faz"
        " fazem gostaria há isso lá mais me meu minha na nas no nos o obrigada obrigado oi olá onde os ou para"
        " pela pelo pode podem por posso pra quais qual quando quanto quantos que quem queria quero saber são"
        " se seu sobre sua tem têm tenho um uma vc vcs você vocês"
        " al con cuál cuáles cuándo cuánto del dónde el en es gracias hay hola la las lo los mi puede puedo"
        " quiero quisiera si son su tiene tienen un una usted ustedes y yo"
    ).split()
)
_THAI_FILLERS = re.compile(
    plain(
        "ครับ|ค่ะ|คะ(?!แนน)|สวัสดี|ขอบคุณ|เท่าไห?ร่?|หรือเปล่า|อย่างไร|ยังไง|อะไร|ที่ไหน|ไหม|มั้ย|บ้าง|หน่อย|อยากทราบ|สอบถาม|ได้|^มี"
    )
)
_WORD = re.compile(rf"[{THAI}]+|[^\s{THAI}!-/:-@¿¡’]+")


def topics(question: str) -> list[list[str]]:
    """For each telling word, the terms that find it. In a script with no spaces, each run of three letters."""
    found: dict[tuple[str, ...], None] = {}
    for word in _WORD.findall(_THAI_FILLERS.sub(" ", plain(question))):
        if word not in _FILLERS and (forms := terms(word)):
            runs = [(form,) for form in forms if len(form) == 3] if len(forms) > 2 else []
            found.update(dict.fromkeys(runs or [tuple(forms)]))
    return [list(forms) for forms in found][:_MAX_WORDS]
