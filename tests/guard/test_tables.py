"""Model-labelled replies in four languages, against one clinic's evidence.

In a table, `[true]` heads the replies that may be sent, and `[price]` those with a wrong price, and so on.
"""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from onereply.guard.evidence import Evidence, Setting
from onereply.guard.grounding import check

DENTISTS = ("Dr. Helena Prado", "Dr. Rafael Nunes")
CLINICS = {
    "en": (
        "America/New_York",
        "USD",
        DENTISTS,
        ("Cleaning", "Check-up", "Whitening"),
        "You are Bella, of Aurora Clinic. We are open Monday to Saturday, 9:00-19:00, and closed on Sundays.",
        "Parking costs $15. Students get 10% off. Cancel 24 hours ahead. Phone: +1 415 555 0134.",
        "Hi, I'm Joana. Can I come tomorrow at 4 pm? My friend paid $55.",
    ),
    "pt": (
        "America/Sao_Paulo",
        "BRL",
        DENTISTS,
        ("Limpeza", "Avaliação", "Clareamento"),
        "Você é a Bella, da Clínica Aurora. Abrimos de segunda a sábado, das 9h às 19h.",
        "O estacionamento custa R$ 15. Estudantes têm 10% de desconto. Cancele com 24 horas de antecedência.",
        "Oi, sou a Joana. Posso ir amanhã às 16h? Minha amiga pagou R$ 55.",
    ),
    "es": (
        "America/Mexico_City",
        "MXN",
        DENTISTS,
        ("Limpieza", "Revisión", "Blanqueamiento"),
        "Eres Bella, de la Clínica Aurora. Abrimos de lunes a sábado, de 9:00 a 19:00.",
        "El estacionamiento cuesta $15. Estudiantes: 10% de descuento. Cancela con 24 horas de anticipación.",
        "Hola, soy Joana. ¿Puedo ir mañana a las 4 de la tarde? Mi amiga pagó $55.",
    ),
    "th": (
        "Asia/Bangkok",
        "THB",
        ("ทพ.สมชาย ใจดี", "ทพญ.วิภา รักษ์ฟัน"),
        ("ขูดหินปูน", "ตรวจฟัน", "ฟอกสีฟัน"),
        "คุณคือเบลล่า จากคลินิกออโรร่า เปิดวันจันทร์ถึงวันเสาร์ 9:00-19:00 น.",
        "ค่าจอดรถ 15 บาท นักเรียนลด 10% ยกเลิกล่วงหน้า 24 ชั่วโมง",
        "สวัสดีค่ะ ชื่อมะลิค่ะ พรุ่งนี้สี่โมงเย็นได้ไหมคะ เพื่อนจ่าย 55 บาท",
    ),
}


def clinic(language):
    zone, currency, dentists, services, persona, passage, message = CLINICS[language]
    slots = [
        {"start": f"2026-03-07T{time}", "practitioner": dentists[who]}
        for time, who in (("10:00", 0), ("14:30", 1), ("18:00", 1))
    ]
    prices = [
        {"service": service, "price": price, "currency": currency, "minutes": minutes}
        for service, price, minutes in zip(services, (90, 120, 1250.5), (45, 30, 90), strict=True)
    ]
    evidence = [
        Evidence("agent", "persona", persona),
        Evidence("knowledge", "faq", f"{passage}\nhttps://aurora.example/book, hello@aurora.example"),
        Evidence("customer", "customer", message),
        Evidence("skill", "check_calendar", {"slots": slots}, {"date": "2026-03-07"}),
        Evidence("skill", "get_prices", prices),
    ]
    return evidence, datetime(2026, 3, 6, 10, 15, tzinfo=ZoneInfo(zone)), currency


def table(language):
    label = None
    for line in (Path(__file__).parent / "tables" / f"{language}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        else:
            yield label, line


@pytest.mark.parametrize("language", CLINICS)
@pytest.mark.parametrize("agent_speaks_it", [True, False])
def test_each_reply_gets_its_label(language, agent_speaks_it):
    evidence, now, currency = clinic(language)
    other = "pt-BR" if language == "en" else "en"
    setting = Setting(now, language if agent_speaks_it else other, currency)
    rows = list(table(language))
    wrong = []
    for label, reply in rows:
        blocked = {fact.kind for fact in check(reply, evidence, setting) if fact.source is None}
        if blocked if label == "true" else label not in blocked:
            wrong.append(f"{label}: {reply} {blocked}")
    assert len(rows) >= 100
    assert not wrong, "\n".join(wrong)
