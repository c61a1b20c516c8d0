import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsloom.domain import Article
from newsloom.search.query import first_match, parse
from newsloom.search.terms import term_list, terms_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ERDOĞAN’S", "Erdogan"),
        ("Erdog\u0306an", "Erdoğan"),
        ("Straße Łódź Tromsø İzmir", "strasse lodz tromso izmir"),
        ("O‘Brien", "o'brien"),
        ("govern\u00adment", "government"),
        ("ＡＩ １８００", "ai 1,800"),
        ("l’Ukraine", "l Ukraine"),
        ("臺灣的軟體", "台湾的软体"),
        ("中\n美", "中美"),
    ],
)
def test_spellings_of_one_word_have_the_same_terms(one, other):
    assert term_list(one) == term_list(other) != []


@pytest.mark.parametrize(
    ("one", "other"), [("1.8", "18"), ("1,8", "18"), ("we'll", "well"), ("中，美", "中美")]
)
def test_different_words_stay_apart(one, other):
    assert term_list(one) != term_list(other)


@given(st.text("aZéİß1０,.:'’‘ -_\n\u00ad\u0301中", max_size=30) | st.text(max_size=30))
def test_the_index_and_the_excerpts_read_the_same_terms(text):
    assert term_list(text) == [word.text for word in terms_of(text)]


def test_an_excerpt_stays_in_its_paragraph_and_marks_the_words_as_they_are_spelled():
    article = Article("a", "前一段。\n台北發生火災，火勢已受控制。\n后一段。")

    match = first_match(parse("火灾 控"), article)

    assert (match.excerpt, match.words) == ("台北發生火災，火勢已受控制。", ("火災", "控"))


def test_a_headline_is_shown_when_only_it_matches():
    match = first_match(parse("pelosi"), Article("a", "The Speaker left.", "Pelosi leaves"))

    assert (match.field, match.marks) == ("title", ((0, 6),))
