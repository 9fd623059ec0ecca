import pytest

from sayso_verifiers.evidence.writing import write_premise
from tests.runs import call, case_of
from tests.verifiers.evidence.texts import whole


@pytest.mark.parametrize(
    ("result", "status", "ending"),
    [
        ("ok", "ok", "succeeded: ok."),
        ("", "ok", "succeeded: no output."),
        ("Insufficient funds", "ok", "returned: Insufficient funds."),
        ("ok", "error", "failed: ok."),
        ('{"error": "denied"}', "ok", "failed: {error: denied}"),
    ],
)
def test_a_call_is_shown_with_its_arguments_and_how_it_ended(result, status, ending):
    written = whole(result, "invocation", tool="send_refund", arguments='{"order_id": 7}', status=status)
    assert written == f"Call send refund(order id: 7) {ending}"


def test_each_source_is_named_in_the_order_in_which_it_was_seen():
    evidence = [("system", "Be brief."), "Bags are free.", call("b", "second"), call("a", "third")]
    assert write_premise(case_of("It is third.", evidence).picked, "Which is it?") == (
        "The user asked: Which is it? Instructions: Be brief. Passage 1: Bags are free. "
        "Call b() returned: second. Call a() returned: third."
    )


def test_a_question_that_the_users_turn_already_shows_is_not_repeated():
    picked = case_of("Bags are free.", [("user", "I fly on Monday. Are bags free?"), "They are."]).picked
    assert write_premise(picked, "Are bags free?").count("Are bags free?") == 1


def test_a_long_question_keeps_its_start_and_its_end():
    written = write_premise(case_of("It is.", "So.").picked, " ".join(f"w{number}" for number in range(500)))
    assert "w9 … w480" in written and "w499" in written
