from decimal import Decimal

import pytest

from sayso_verifiers.values import compare, convert, dimension, read_values, unit_of_name

MATCHES = """
$1,200 | 1200.00 | same
$5 | 5 CAD | same
5 EUR | 5 USD | different
5 kg | 5 km | None
5 | May 5 | None
1.5 hours | 90 min | converted
2 years | 24 months | converted
$12.50 | 1250 cents | converted
68°F | 20°C | converted
2 GB | 2048 MB | converted
4.2M | 4,213,000 | rounded
4.2M | 4,290,000 | different
1,200 | 1,234 | different
about 1,200 | 1,234 | rounded
about 100 | 140 | different
over 500 | 512 | within
over 500 | 500 | different
at least 500 | 500 | same
up to 5 | 6 | different
under 5 | over 5 | different
1.234 | 1234 | same
1000000000000001 | 1000000000000002 | different
May 24 | 2024-05-24 | same
May 24, 2024 | May 24 | same
May 2024 | 2024-06-01 | different
Friday | 2024-05-24 | same
Monday, May 24 | 2024-05-24 | different
Friday | May 24 | None
03/04/2031 | 3 April 2031 | same
7:30 | 19:30 | same
7:30 am | 19:30 | different
10 am EST | 15:00 UTC | converted
hat192 | HAT192 | same
HAT192 | HAT193 | different
+1 415 555 0134 | (415) 555-0134 | same
HAT192 | a@example.org | None
"""


@pytest.mark.parametrize("line", MATCHES.strip().splitlines())
def test_compare(line):
    stated, found, expected = line.split(" | ")
    assert str(compare(*read_values(stated), *read_values(found))) == expected


@pytest.mark.parametrize(
    ("name", "unit"),
    {
        "duration_seconds": "s",
        "amountUsd": "USD",
        "high_c": "°C",
        "cpu_percent": "%",
        "price_cents": "cent",
        "Weight (kg)": "kg",
        "押金（元）": "CNY",
        "days_left": "day",
        "wait_min": "min",
        "temp_min": None,
        "birth_year": None,
        "price_per_kg": None,
        "meter_reading": None,
        "": None,
    }.items(),
)
def test_unit_of_name(name, unit):
    assert unit_of_name(name) == unit


def test_conversion_stays_within_a_dimension_and_a_currency():
    assert convert(Decimal(2), "km", "m") == 2000
    assert convert(Decimal(2), "km", "kg") is None
    assert convert(Decimal(2), "EUR", "USD") is None
    assert [dimension(unit) for unit in ("$", "h", None, "furlong")] == ["money", "time", None, None]
