import pytest

from onereply.guard.sensitive import DEFAULT_TOPICS, asked_topics, covers, only_asks


@pytest.mark.parametrize(
    ("texts", "topics"),
    [
        ("How much is a cut?|price?|Quanto custa?|qual o valor|¿Cuánto cuesta?|ตัดผมเท่าไหร่|ราคา", ["prices"]),
        ("What's the deadline?|When will it arrive?|Qual o prazo?|¿Cuándo llega?|ของถึงเมื่อไหร่", ["deadlines"]),
        (
            "Where is my order?|When is my appointment?|Cadê meu pedido?|¿Cuál es mi saldo?|ผลตรวจ",
            ["records"],
        ),
        ("Hello|How much time does it take?|When do you open?|Book me in|Quero marcar|ใช้เวลานานเท่าไหร่", []),
    ],
)
def test_default_topics(texts, topics):
    assert [text for text in texts.split("|") if asked_topics(text, DEFAULT_TOPICS) != topics] == []


def test_a_tenant_names_topics_in_its_own_words():
    assert asked_topics("How much is it?", ["Preços"]) == ["Preços"]
    assert asked_topics("Any side effect? (c++)", ["side effects", "allergies", "(", ""]) == ["side effects"]


@pytest.mark.parametrize(
    ("topic", "skill", "expected"),
    [
        ("prices", "get_price", True),
        ("prices", "tabela Consulta os preços", True),
        ("prices", "check_calendar Free slots", False),
        ("deadlines", "track Delivery status", True),
        ("records", "lookup_order", True),
        ("records", "weather Call it in order to get the forecast", False),
        ("allergies", "allergy_info", True),
    ],
)
def test_which_skills_cover_a_topic(topic, skill, expected):
    assert covers(topic, skill) is expected


def test_only_a_question_may_stand_in_for_a_skill():
    asks = (
        "Which service?|Sure, Ana! Which service do you mean?"
        "|Please tell me your order number.|Claro! Qual serviço?"
        "|¿Para qué servicio?|สนใจบริการไหนคะ|Which one?\n- Cut\n- Colour|Dime tu número de pedido."
        "|That depends on the service. Which one?|To check that, could you give me your order number?"
    )
    answers = (
        "|It is cheap.|It's cheap, shall I book it?|It has shipped. Anything else?"
        "|É barato. Quer marcar?|Sure!"
        "|It has shipped, let me know if you need more.|Your order has shipped so tell me if it is late."
    )
    assert [reply for reply in asks.split("|") if not only_asks(reply)] == []
    assert [reply for reply in answers.split("|") if only_asks(reply)] == []
