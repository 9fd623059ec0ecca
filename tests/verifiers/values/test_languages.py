import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso_verifiers.values import UNSETTLED, Conventions, compare, read_values

# Language, its text, the same in English, and something else.
SAME = """
es | 1.250,50 € | EUR 1250.50 | EUR 1.25
es | $1,250 MXN | MXN 1250 | MXN 125
es | 3,5 millones de euros | EUR 3500000 | EUR 3500
es | 2 mil millones | 2 billion | 2 million
es | treinta y dos días | 32 days | 32 hours
es | una hora y media | 90 minutes | 1 hour
es | 12 de junio del 2031 | 2031-06-12 | 2031-07-12
es | 3 de la tarde | 15:00 | 03:00
fr | 1 250,50 € | EUR 1250.50 | EUR 250.50
fr | 18 h 45 | 6:45 pm | 6:45 am
fr | 2 h 30 | 150 minutes | 2 hours 10 minutes
fr | 1er août | August 1 | April 1
fr | quatre-vingt-dix jours | 90 days | 80 days
fr | 500 Go | 500 GB | 500 MB
fr | 01 23 45 67 89 | +33 1 23 45 67 89 | +33 1 23 45 67 88
de | 04.09.2031 | 2031-09-04 | 2031-04-09
de | 2.520 Euro | EUR 2520 | EUR 2.52
de | 1,2 Mio. € | EUR 1200000 | EUR 1200
de | 2 Billionen | 2 trillion | 2 billion
de | 49,- € | EUR 49 | USD 49
de | zweiunddreißig Werktagen | 32 days | 23 days
de | 14.30 Uhr | 2:30 pm | 2:30 am
de | halb elf | 10:30 | 11:30
de | ２ Std. 30 Min | 150 minutes | 2 hours 10 minutes
pt | R$ 1,5 milhão | BRL 1500000 | BRL 1500
pt | 18h30 | 18:30 | 18:00
pt | terça-feira | Tuesday | Thursday
ja | ２０３１年３月１８日 | 2031-03-18 | 2031-03-28
ja | 令和13年3月18日 | 2031-03-18 | 2013-03-18
ja | 1億2,000万円 | JPY 120000000 | JPY 12000000
ja | 3万5000円 | JPY 35000 | JPY 30000
ja | 5万円 | JPY 50000 | JPY 48000
ja | 参拾万円 | JPY 300000 | JPY 30000
ja | １，２００円 | JPY 1200 | JPY 200
ja | 午後3時半 | 15:30 | 03:30
ja | 1時間半 | 90 minutes | 1 hour
zh | 3.5亿元 | CNY 350000000 | CNY 35000000
zh | 1.2万亿 | 1.2 trillion | 1.2 billion
zh | 三千五百元 | CNY 3500 | USD 3500
zh | 港幣3,600元 | HKD 3600 | CNY 3600
zh | 百分之二十 | 20% | 2%
zh | 八折 | 20% | 80%
zh | 2千克 | 2 kg | 2 g
ko | 12만 5천 원 | KRW 125000 | KRW 120000
nl | 12 mei 2031 | 2031-05-12 | 2031-03-12
ru | 1 250,5 км | 1250.5 km | 1250.5 m
"""


def read(text, language):
    return read_values(text, UNSETTLED.in_language(language))


@pytest.mark.parametrize("row", SAME.strip().splitlines())
def test_a_value_is_read_whole_and_equals_its_english(row):
    language, text, same, other = row.split(" | ")
    [value] = read(f"({text})", language)
    assert (value.start, value.end) == (1, len(text) + 1)
    assert compare(value, *read_values(same)) in ("same", "converted")
    assert compare(value, *read_values(other)) == "different"


@pytest.mark.parametrize(
    ("language", "text", "bound"),
    [
        ("es", "más de 30 kg", "over"),
        ("de", "knapp 30 kg", "about"),
        ("fr", "jusqu'à 30 kg", "at_most"),
        ("ja", "30名以上", "at_least"),
        ("zh", "大约30人", "about"),
    ],
)
def test_bounds(language, text, bound):
    assert [value.bound for value in read(text, language)] == [bound]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", "Mon colis est un second envoi."),
        ("es", "Ten en cuenta que llamó Julio, mil gracias."),
        ("de", "Ich habe eine Frage."),
        ("zh", "我们一起去，十分感谢。"),
    ],
)
def test_an_ordinary_word_is_no_value(language, text):
    assert read(text, language) == []


def test_a_link_is_left_as_it_is():
    [link] = read("Ver https://example.com/mayo/12h30", "es")
    assert link.key == "example.com/mayo/12h30"


def test_a_locale_holds_for_its_own_language_alone():
    mexican = Conventions.for_locale("es_MX")
    [price] = read_values("1.250", mexican.in_language("es"))
    assert (str(price.amount), price.alternative) == ("1.250", None)
    assert read_values("1.250", mexican.in_language("de"))[0].amount == 1250


WORDS = """0 1 12 2031 3,5 1.250 : . - / h de mai Juni mil halb y media un
    万 千 亿 年 月 日 時 点 半 分 十 折 İ ſ º ٣ ²"""


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*WORDS.split(), " ", " "]), max_size=12).map("".join))
def test_any_text_gives_spans_inside_it(text):
    for language in ("es", "de", "fr", "ja", "zh", "und"):
        assert all(0 <= value.start < value.end <= len(text) for value in read(text, language))


def test_english_loads_no_locale_data():
    program = (
        "import sys, sayso; sayso.check(answer='It is $5.', evidence=['It is $5.'], verifier='rules');"
        "print('babel' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
