import pytest

from lookalike import InputError
from lookalike.store.terms import quoted_in, required_terms, terms_of


def places(query, text):
    [term] = terms_of(query)
    words = text.split()
    return [" ".join(words[run.start : run.stop]) for run in term.places_in(words)]


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("STRASSE", "in der Straße, links", ["Straße,"]),
        ("muller", "Bäckerei Müller", ["Müller"]),
        ("invoice", "1NV0ICE 12", ["1NV0ICE"]),
        ("rechnung", "Ihre Stromrechnung", ["Stromrechnung"]),
        ("ricotta", "250g ricota", ["ricota"]),
        ("ricotta", "ricota or ricotta", ["ricotta"]),
        ("e-mail", "by email or E-Mail", ["email", "E-Mail"]),
        ('"new york"', "york is new in New York", ["New York"]),
        ("東京", "昨日東京駅で", ["昨日東京駅で"]),
        ("ｶﾒﾗ", "新しいカメラ", ["新しいカメラ"]),
        ("東京", "京都の東", []),
        ("rice", "the price", []),
        ("heart", "the art", []),
        ("horse", "a house", []),
        ("20240117", "20240118", []),
    ],
)
def test_where_a_term_stands(query, text, expected):
    assert places(query, text) == expected


def test_quotes_of_any_keyboard_count_but_inches_do_not():
    assert quoted_in("“red car” «vélo» 「東京」 plain") == '"red car" "vélo" "東京"'
    assert quoted_in('a 27" or 32" screen') == quoted_in('an "open quote') == quoted_in('"?"') == ""


@pytest.mark.parametrize("text", ["***", '""', " ".join(f"w{n}" for n in range(65))])
def test_words_that_cannot_be_looked_for_are_refused(text):
    with pytest.raises(InputError):
        required_terms(text)
