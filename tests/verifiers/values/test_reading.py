from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso_verifiers.values import Conventions, Date, Quantity, Time, compare, infer_conventions, read_values


def shown(value):
    if isinstance(value, Quantity):
        parts = [f"{value.amount.normalize():f}", value.unit, value.bound != "exact" and value.bound]
        return " ".join(filter(None, [*parts, value.ordinal and "th"]))
    if isinstance(value, Date):
        parts = "-".join("_" if part is None else str(part) for part in (value.year, value.month, value.day))
        return parts + ("" if value.weekday is None else f" w{value.weekday}") + "?" * value.ambiguous
    if isinstance(value, Time):
        return (
            f"{value.hour}:{value.minute:02}"
            + "?" * value.ambiguous
            + (f" {value.zone}" if value.zone else "")
        )
    return f"{value.kind}:{value.key}"


READINGS = """
1,234.50 => 1234.5
1.284,50 € => 1284.5 EUR
1 234 567 and 1'200 => 1234567; 1200
₹12,34,567 => 1234567 INR
2 150.00 => 2; 150
[1,2,3] => 1; 2; 3
it is -5 or so => -5 about
-$3.20 and $-4 => -3.2 $; -4 $
pages 10-12 => 10; 12
- 5 apples => 5
$4.2M, 3 bn, 2 million, 5k => 4200000 $; 3000000000; 2000000; 5000
5m long with 4m users => 5 m; 4000000
twenty-one, two hundred and five, a dozen => 21; 205; 12
two million three hundred thousand => 2300000
half an hour => 0.5 h
two and a half years => 2.5 year
it takes an hour and a half => 1.5 h
two (2) years => 2 year
30 (thirty) days => 30 day
ten percent (10%) => 10 %
the 5th and the twenty-third => 5 th; 23 th
3/4 cup, 1 1/2 hours, 2½ kg, two thirds => 0.75 cup; 1.5 h; 2.5 kg; 0.6666666666666666666666666667
五千元 三天 两万五千元 => 5000 CNY; 3 day; 25000 CNY
一般 =>
RM9.00, USD 5, $5 CAD, 7 euros, 50 cents => 9 MYR; 5 USD; 5 CAD; 7 EUR; 50 cent
5 dollars and 20 cents => 5.2 $
it costs 40 pounds => 40 GBP
it weighs 40 pounds => 40 lb
2 $5 notes => 2; 5 $
5 per cent, 22°C, 60 km/h, 30-day => 5 %; 22 °C; 60 km/h; 30 day
5kg, 80 sq ft, 4 GB, 9 kWh => 5 kg; 80 ft²; 4 GB; 9 kWh
1 h 30 min; 1h30m; PT90M; 2 hours and 5 minutes => 90 min; 90 min; 90 min; 125 min
5-7 days => 5 day; 7 day
$5 to 7 million => 5000000 $; 7000000 $
between 3 and 4 kg => 3 kg; 4 kg
from 500 to 2 million => 500; 2000000
in 2020 to 5% => 2020; 5 %
about 5, ~6, over $7, at least 8%, up to 9 => 5 about; 6 about; 7 $ over; 8 % at_least; 9 at_most
no more than 4 or 18 or older => 4 at_most; 18 at_least
10+ years => 10 year at_least
<td>5</td> a -> 6 => 5; 6
one of them, the one, no one, per second, first name =>
one bag, a 30 second delay, the second floor => 1; 30 s; 2 th
2024-05-03T10:00:00Z => 2024-5-3; 10:00 UTC
2024-05-03T10:00+02:00 => 2024-5-3; 10:00 UTC+02:00
03/04/2031 22.04.31 4-25-99 => 2031-3-4?; 2031-4-22; 1999-4-25
1 December 2044 and 2 de mayo de 2030 => 2044-12-1; 2030-5-2
05-JAN-2018, 5 Mar 18, Sept. 3rd, 2020 => 2018-1-5; 2018-3-5; 2020-9-3
the twenty-first day of October, 2029 => 2029-10-21
May 2024; May 24; in May => 2024-5-_; _-5-24; _-5-_
May 24-26 and 3-5 June 2030 => _-5-24; _-5-26; 2030-6-3; 2030-6-5
May I? All 5 may go. Theresa May sat. => 5
Monday, May 24; Friday => _-5-24 w0; _-_-_ w4
2024年5月3日 => 2024-5-3
3. März 2031 => 2031-3-3
7 PM, 19:00, 7.30am, noon, 12 am, 7:30 => 19:00; 19:00; 7:30; 12:00; 0:00; 7:30?
9:0-17:0 => 9:00; 17:00
9-5pm or 7-9 pm EST => 9:00; 17:00; 19:00 EST; 21:00 EST
HAT192 ZK-4471-0093-B => code:hat192; code:zk-4471-0093-b
web-2 credit_card_7334 => code:web-2; code:credit_card_7334
v2.3.1 3.11.12 10.0.0.1 02134 12B => code:2.3.1; code:3.11.12; code:10.0.0.1; code:02134; code:12b
550e8400-e29b-41d4-a716-446655440000 => code:550e8400-e29b-41d4-a716-446655440000
(see https://www.example.org/a/). Mail A.b@example.org. => url:example.org/a; email:a.b@example.org
(415) 555-0134, +44 20 7946 0958 => phone:4155550134; phone:442079460958
1990s, 24-hour, 5-star, mid-2024, $5/night => 1990; 24 h; 5; 2024; 5 $
１２％ => 12 %
"""


@pytest.mark.parametrize("line", READINGS.strip().splitlines())
def test_reading(line):
    text, _, expected = line.partition(" =>")
    assert "; ".join(map(shown, read_values(text))) == expected.strip()


def test_span_has_sign_and_unit_but_not_the_bound():
    text = "lost about -$4.2M in over 3 days"
    assert [text[value.start : value.end] for value in read_values(text)] == ["-$4.2M", "3 days"]


def test_conventions_settle_what_the_spelling_does_not():
    assert read_values("1.234")[0].alternative == 1234
    assert read_values("1.234", Conventions(decimal_comma=True))[0].amount == 1234
    assert shown(read_values("03/04/2031", Conventions(day_first=True))[0]) == "2031-4-3"
    assert read_values("(3,120)")[0].amount == 3120
    assert read_values("(3,120)", Conventions(accounting=True))[0].amount == -3120


def test_conventions_come_from_the_text_or_a_locale():
    assert infer_conventions("22/04/2031, 1.284,50") == Conventions(True, True)
    assert infer_conventions("04/22/2031", Conventions(True, True)) == Conventions(False, True)
    assert infer_conventions("22/04/2031 04/22/2031") == Conventions()
    assert Conventions.for_locale("de-DE") == Conventions(True, True)
    assert Conventions.for_locale("en_US") == Conventions(False, False)
    with pytest.raises(ValueError, match="Unknown locale"):
        Conventions.for_locale("nowhere")


def test_a_huge_run_of_digits_is_one_code():
    assert [value.end for value in read_values("9" * 100_000)] == [100_000]


WORDS = "12 2024 000 May may Mon one half a an hour and to million pm th kg PT1H RM http:// second of day ſ İ"
PIECES = st.sampled_from([*"0123456789  -/.,:()$€%+~T\n½年月五万元'_@", *WORDS.split()])


@settings(max_examples=1500)
@given(st.lists(PIECES, max_size=14).map("".join) | st.text(max_size=20), st.booleans())
def test_values_are_in_order_and_can_all_be_compared(text, accounting):
    values = read_values(text, Conventions(accounting=accounting))
    assert all(0 <= value.start < value.end <= len(text) for value in values)
    assert all(left.end <= right.start for left, right in pairwise(values))
    for left, right in pairwise(values):
        assert (compare(left, right) is None) == (compare(right, left) is None)
    assert all(compare(value, value) == "same" for value in values)


@given(st.decimals(min_value=-(10**12), max_value=10**12, places=2))
def test_a_formatted_amount_reads_back(amount):
    english = f"{amount:,}"
    assert read_values(f"paid {english} today")[0].amount == amount
    assert read_values(english.translate(str.maketrans(",.", ".,")) + " €")[0].amount == amount


@given(
    st.dates().map(lambda date: date.replace(year=2000 + date.year % 17 * 4)),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y", "%B %d, %Y", "%d %b %Y", "%a, %d %B %Y"]),
)
def test_a_formatted_date_reads_back(date, spelling):
    [read] = read_values(f"on {date.strftime(spelling)}.", Conventions(day_first=True))
    assert (read.year, read.month, read.day) == (date.year, date.month, date.day)
