import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from onereply.search.keywords import KeywordIndex, terms, topic_terms
from onereply.search.ranking import best, hybrid


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("alergia", "ALÉRGICA"),
        ("amo\u0302nia", "amonia"),
        ("booked", "booking"),
        ("อยากจองคิวตัดผม", "ตัดผมราคาเท่าไหร่"),
        ("ห้อง๑๒", "12"),
        ("我想预约理发", "理发"),
        ("मुझे एलर्जी है", "एलर्जी"),
    ],
)
def test_forms_of_a_word_meet(written, asked):
    scores = KeywordIndex(map(terms, [written, "something else", "สวัสดี"])).scores(terms(asked))
    assert scores[0] > 0
    assert not scores[1:].any()


def test_numbers_match_only_whole():
    assert not set(terms("1234567")) & set(terms("1234599"))


def test_a_question_is_searched_by_its_topic_if_it_has_one():
    assert topic_terms("When did I do the colouring?") == terms("colouring")
    assert topic_terms("who are you") == terms("who are you")


@given(st.lists(st.text(), max_size=6), st.text())
def test_any_texts_can_be_ranked(documents, query):
    scores = hybrid(KeywordIndex(map(terms, documents)).scores(terms(query)), None)
    assert np.isfinite(scores).all()
    assert sorted(scores[best(scores, 3)], reverse=True) == sorted(scores, reverse=True)[:3]


def test_a_text_with_no_vector_counts_as_average():
    assert best(hybrid(np.zeros(3, np.float32), np.array([0.9, np.nan, 0.1], np.float32)), 3) == [0, 1, 2]
