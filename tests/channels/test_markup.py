import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onereply.channels.chatwoot import Chatwoot
from onereply.channels.livechat import LiveChat
from onereply.channels.markup import PLAIN, parse, plain, split
from onereply.channels.slack import Slack
from onereply.channels.telegram import Telegram
from onereply.channels.whatsapp.channel import WhatsApp
from tests.standins.telegram import shown

SERVICES = [WhatsApp, Telegram, Slack, Chatwoot, LiveChat]
BITS = [
    *("**", "*", "_", "`", "~~", "\\", "<", ">", "&", "[", "]", "(", ")", "|", "#", "1.", "-", "!"),
    *("25", "word", "ação", "ที่นี่", "👩‍👩‍👧", "@here", "{{x}}", "{%", "<!channel>", "<b>", "&amp;"),
    *(" ", " ", "\n", "\n\n", "\n```\n", "\n- ", "\n> "),
    *("[book](https://example.com/?a=1&b=2)", "](tg://user?id=1)"),
]
markdown = st.lists(st.sampled_from(BITS), max_size=120).map("".join)


def pieces(text, service, limit=4096):
    return [
        service.dialect.render(part) for part in split(parse(text, service.dialect), service.dialect, limit)
    ]


@pytest.mark.parametrize(
    ("service", "expected"),
    [
        (WhatsApp, "*Cut* _from_ ~$40~ `A<1` book (https://x.io/?a=1&b=2)"),
        (
            Telegram,
            '<b>Cut</b> <i>from</i> <s>$40</s> <code>A&lt;1</code> <a href="https://x.io/?a=1&amp;b=2">book</a>',
        ),
        (Slack, "*Cut* _from_ ~$40~ `A&lt;1` <https://x.io/?a=1&amp;b=2|book>"),
        (Chatwoot, "**Cut** _from_ ~~$40~~ `A<1` book (https://x.io/?a=1&b=2)"),
        (LiveChat, "Cut from $40 A<1 book (https://x.io/?a=1&b=2)"),
    ],
)
def test_each_service_gets_its_own_markup(service, expected):
    assert pieces("**Cut** *from* ~~$40~~ `A<1` [book](https://x.io/?a=1&b=2)", service) == [expected]


def test_blocks_become_lines():
    text = "# Prices\n\n| Service | Price |\n|---|---|\n| Cut | $40 |\n\n"
    text += "3. One\n7. Two\n   - Deep\n\n> Quoted\n\nEnd"
    assert pieces(text, WhatsApp) == [
        "*Prices*\n\n*Service* | *Price*\nCut | $40\n\n3. One\n7. Two\n  - Deep\n\n> Quoted\n\nEnd"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "2*30 or 3*25",
        "150.",
        "It costs R$\n\n150.",
        "[1]: 10h",
        "https://x.io/a_b_c?x=1&copy=2",
        "---",
        "Olá!\nAté às 10h.",
        "ana_maria@x.io",
    ],
)
def test_text_that_only_looks_like_markup_is_unchanged(text):
    assert pieces(text, WhatsApp) == [text]


@pytest.mark.parametrize(
    ("service", "text", "expected"),
    [
        (Slack, "<!channel> <@U1>", "&lt;!channel&gt; &lt;@U1&gt;"),
        (Slack, "[all](!channel)", "all (!channel)"),
        (Telegram, "<b>hi</b> @everyone a@b.io", "&lt;b&gt;hi&lt;/b&gt; <code>@everyone</code> a@b.io"),
        (Telegram, "[you](tg://user?id=1)", "you (tg://user?id=1)"),
        (
            Chatwoot,
            "[@Bo](mention://user/1/Bo) {{contact.email}}",
            "@Bo (mention://user/1/Bo) {\u2060{contact.email}}",
        ),
    ],
)
def test_text_cannot_ping_or_inject(service, text, expected):
    assert pieces(text, service) == [expected]


def test_a_style_is_closed_and_opened_again_at_a_cut():
    assert pieces("**one two three four**", Telegram, 17) == ["<b>one two</b>", "<b>three four</b>"]


def test_a_cut_prefers_a_sentence_and_spares_a_link():
    text = "First sentence is here. Then see https://example.com/booking/17 today"
    assert pieces(text, WhatsApp, 42) == [
        "First sentence is here.",
        "Then see https://example.com/booking/17",
        "today",
    ]


@pytest.mark.parametrize("unit", ["ที่", "👩‍👩‍👧"])
def test_a_cut_keeps_a_character_whole(unit):
    assert {piece.replace(unit, "") for piece in pieces(unit * 100, WhatsApp, 50)} == {""}


@given(markdown, st.sampled_from(SERVICES), st.integers(100, 300))
def test_pieces_fit_and_lose_nothing(text, service, limit):
    dialect = service.dialect
    runs = parse(text, dialect)
    parts = list(split(runs, dialect, limit))
    assert all(0 < dialect.length(dialect.render(part)) <= limit for part in parts)
    assert "".join("".join(map(plain, parts)).split()) == "".join(plain(runs).split())


@given(markdown, st.integers(100, 300))
def test_every_telegram_piece_parses_and_shows_its_text(text, limit):
    for part in split(parse(text, Telegram.dialect), Telegram.dialect, limit):
        assert shown(Telegram.dialect.render(part)) == plain(part)


@given(markdown)
def test_the_only_slack_controls_are_web_links(text):
    assert not any(re.search("<(?!https://)", piece) for piece in pieces(text, Slack, 200))


@given(
    st.lists(st.sampled_from(["12", "7", "*", "**", " ", "\n", ".", "x", "-", ")"]), max_size=14).map("".join)
)
def test_rendering_changes_no_number(text):
    assert re.findall(r"\d+", plain(parse(text, PLAIN))) == re.findall(r"\d+", text)
