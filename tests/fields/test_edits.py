import pytest

from sayso import InputError
from sayso.fields import ReviewCandidate
from sayso.fields.edits import read_edit


def candidate(value, value_type):
    evidence = [{"id": "1", "excerpt": "", "locator": "all"}]
    return ReviewCandidate(id="a", value=value, value_type=value_type, evidence=evidence)


@pytest.mark.parametrize(
    ("was", "value_type", "typed", "kind", "value"),
    [
        ("1,150.00", "number", "1250", "string", 1250),
        ("1,150.00", "number", " 1,250.50 ", None, 1250.5),
        ("", "string", "4500123", "json", "4500123"),
        ("", "date", "2032-02-29", "json", "2032-02-29"),
        ("red", "enum", "true", None, "true"),
        (True, "boolean", "False", None, False),
        ([], "array", '["a"]', None, ["a"]),
        (4, "number", "4", "null", None),
        ("x", None, "0054", None, "0054"),
        (4, "its own", "5", None, 5),
        (None, None, "54", "json", 54),
        (None, None, "a\r\nb", "string", "a\nb"),
    ],
)
def test_an_edit_has_the_fields_type(was, value_type, typed, kind, value):
    read = read_edit(typed, candidate(was, value_type), kind)
    assert (read, type(read)) == (value, type(value))


@pytest.mark.parametrize(
    ("value_type", "typed", "reason"),
    [
        *(("number", each, "is a number") for each in ("1,250", "12,5", "$40", "NaN", "true", "1_0")),
        *(("number", each, "too many digits") for each in ("1" * 17, "0.12345678901234567891", "1e999")),
        ("date", "2031-02-31", "no day 2031-02-31"),
        ("date", "03/04/2031", "year-month-day"),
        ("date", "20310304", "year-month-day"),
        ("boolean", "maybe", "true or false"),
        ("array", "{}", "JSON list"),
        ("object", "[" * 100_000, "JSON object"),
        ("string", " ", "Give the edited value"),
        (None, "54", "has no type"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_anything_else_is_refused_with_the_reason(value_type, typed, reason):
    with pytest.raises(InputError, match=reason):
        read_edit(typed, candidate(None, value_type))
