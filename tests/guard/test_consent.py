import pytest
from hypothesis import given
from hypothesis import strategies as st

from onereply.guard.consent import is_courtesy, plain_answer

YES = (
    "yes|Yes!|YES PLEASE|yes, thanks|ok|Okay.|sure|yesss|all right|Go ahead"
    "|👍|👍🏽|Perfect, yes|yes please, book it|Confirm"
    "|Sim, por favor!|sim|SIM|simm|pode sim|Isso mesmo, obrigada|tá bom"
    "|Sim, pode confirmar|Sí|si, gracias|¡Claro que sí!"
    "|de acuerdo|ใช่ค่ะ|ตกลงครับ|ได้เลยค่ะ|ยืนยันค่ะ ขอบคุณค่ะ|โอเคค่ะ|ใช่ๆ"
    "|Yes, that's correct|yes, please do|*yes*|Oh yes"
    "|Yes, that’s perfect|sim, quero|Sí, quiero|yes i do|ok ka"
)
NO = (
    "no|No.|no thanks|No, thank you!|nope|nooo|não|Nao, obrigado|agora não"
    "|No, gracias|ไม่ค่ะ|ไม่เอาครับ|ไม่ใช่ค่ะ|👎|no, sorry"
)
NEITHER = (
    "| |sim, mas em outro dia|yes but at 3|yes?|ok?|¿sí?|yes no|no, yes"
    "|yes, 2|yesterday|nobody|maybe|not sure|thanks"
    "|great|cancel|yes if it is free|sí, pero mañana|ใช่ไหม|ได้ไหมคะ"
    "|ใช่ แต่ขอเปลี่ยนวัน|no problem|know|don't book it yes"
    "|claro que não|of course not|pode ser amanhã|ok wait|I said yes to the other one"
    "|ครับ|sim não|y si no|yes 👎|no?"
)


@pytest.mark.parametrize(
    ("texts", "meaning"), [(YES, "yes"), (NO, "no"), (NEITHER, None)], ids=["yes", "no", "neither"]
)
def test_plain_answers(texts, meaning):
    assert [text for text in texts.split("|") if plain_answer(text) != meaning] == []


def test_courtesy_is_only_thanks_and_please():
    assert all(map(is_courtesy, ["thanks!", "Por favor", "muito obrigada 🙏", "gracias", "ขอบคุณค่ะ"]))
    assert not any(map(is_courtesy, ["", "yes thanks", "no thanks", "thanks, and the price?"]))


@given(
    st.sampled_from(YES.split("|")), st.sampled_from(["but", "mas", "pero", "แต่", "not", "?", "15:00", "no"])
)
def test_a_yes_with_anything_more_is_no_consent(yes, more):
    assert plain_answer(f"{yes} {more}") != "yes"
    assert plain_answer(f"{more} {yes}") != "yes"
