import hashlib
import json
import random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.evaluation import document_key, in_fit_half
from sayso.evaluation.outcomes import answer_outcome, field_outcome
from sayso.evaluation.plot import draw_trade_off
from sayso.evaluation.scoreboard import Scoreboard, mean_over_files
from sayso.evaluation.truth import read_truth
from sayso.records import InputError

TRUE, FAULTY = "supported", "unsupported"
CLAIM = {"claim_id": "c1", "claim_text": "It rains."}
FAILURE = {"rule": "evidence.required", "detail": "no evidence"}


def report(*labels, unchecked=(), scores=(), spans=None, verdict=None, gatekeeper="pass"):
    checks = [{**CLAIM, "verification": label} for label in labels]
    for check, (start, end) in zip(checks, spans or (), strict=False):
        check["span"] = {"start": start, "end": end}
    return {
        "verdict": verdict,
        "self_evaluation": {
            "claim_checks": checks,
            "unchecked": [{**CLAIM, "reason": reason} for reason in unchecked],
            "gatekeeper_result": {"status": gatekeeper, "failures": [FAILURE] * (gatekeeper == "fail")},
        },
        "verifications": [{"result": "supported", "score": score} for score in scores],
    }


def records(*results):
    return {"verifications": [{"result": result} for result in results]}


PASSED, FLAGGED, REJECTED = report("direct_observation"), report("unsupported"), report("contradicted")
DOWN = report(unchecked=["timeout"], verdict="LOW_CONFID")


def board_of(*pairs, file="rows.jsonl", seed=0):
    board = Scoreboard(file, seed)
    for index, (row, said) in enumerate(pairs):
        row = {"evidence": [str(index)], **({"label": row} if isinstance(row, str) else row)}
        board.add(row, read_truth(row), said)
    return board


def test_the_split_is_by_evidence_or_first_user_message():
    transcript = {
        "messages": [{"role": "system", "content": "s"}, *({"role": "user", "content": c} for c in "éb")]
    }
    assert document_key({"id": 1, "evidence": ["é", "b"]}) == '["\\u00e9", "b"]'
    assert document_key(transcript) == '["\\u00e9"]'
    halves = [in_fit_half({"evidence": [str(n)]}) for n in range(40)]
    assert halves == [hashlib.sha256(b'["%d"]' % n).digest()[0] % 2 == 0 for n in range(40)]


def test_runs_are_grouped_by_their_evidence_and_bare_reports_stand_alone():
    documents = [{"id": "1", "text": "t"}]
    assert document_key({"id": 1, "documents": documents}) == document_key({"id": 2, "documents": documents})
    assert document_key({"id": 1}) != document_key({"id": 2})


def test_figures_match_a_hand_count():
    true = [(TRUE, said) for said in (PASSED, PASSED, REJECTED, DOWN)]
    faulty = [(FAULTY, said) for said in (FLAGGED, FLAGGED, REJECTED, PASSED, DOWN)]
    figures = board_of(*true, *faulty).figures()
    labelled = figures["labelled"]
    assert (labelled["true_passed"], labelled["faulty_caught"]) == (2 / 4, 3 / 5)
    assert labelled["true_rejected"] == 1 / 4
    assert labelled["balanced_accuracy"] == pytest.approx(0.55)
    assert labelled["balanced_accuracy_without_abstentions"] == pytest.approx((2 / 3 + 3 / 4) / 2)
    assert labelled["balanced_accuracy_abstentions_as_flags"] == pytest.approx((2 / 4 + 4 / 5) / 2)
    assert (labelled["f1"], labelled["f1_flag_everything"]) == pytest.approx((0.6, 10 / 14))
    assert figures["abstentions"] == {"rows": 2, "partly_judged_rows": 0, "reasons": {"timeout": 2}}


@given(
    st.lists(st.tuples(st.sampled_from([TRUE, FAULTY]), st.sampled_from([PASSED, FLAGGED]))), st.integers(0)
)
def test_an_abstention_never_raises_a_headline_figure(extra, position):
    pairs = [(TRUE, FLAGGED), (FAULTY, PASSED), *extra]
    before = board_of(*pairs).figures()["labelled"]
    pairs[position % len(pairs)] = (pairs[position % len(pairs)][0], DOWN)
    after = board_of(*pairs).figures()["labelled"]
    for name in ("true_passed", "faulty_caught", "balanced_accuracy", "f1"):
        assert after[name] <= before[name]


@pytest.mark.parametrize(
    ("said", "action", "verdict"),
    [
        (report(verdict="PASS"), "passed", "PASS"),
        (report(verdict="LOW_CONFID"), "abstained", "LOW_CONFID"),
        (report("direct_observation", unchecked=["error"], verdict="PASS"), "abstained", "LOW_CONFID"),
        (report("overstated", unchecked=["error"]), "flagged", "LOW_CONFID"),
        (report(unchecked=["gatekeeper"], gatekeeper="fail"), "flagged", "LOW_CONFID"),
        (report("direct_observation", verdict="LOW_CONFID"), "flagged", "LOW_CONFID"),
        (report("contradicted", verdict="PASS"), "flagged", "REJECT"),
        ({"facts_checked": [{"fact": "f", "verification": "indirect_support"}]}, "passed", "PASS"),
        (
            {"self_evaluation": {"facts_checked": [{"fact": "f", "verification": "no_evidence"}]}},
            "flagged",
            "LOW_CONFID",
        ),
        ({"facts_checked": [{"fact": "f", "verification": "contradicted"}]}, "flagged", "REJECT"),
        (
            {**PASSED["self_evaluation"], "facts_checked": [{"fact": "f", "verification": "no_evidence"}]},
            "passed",
            "PASS",
        ),
    ],
)
def test_reports_are_read_and_verdicts_only_go_down(said, action, verdict):
    outcome = answer_outcome(said)
    assert (outcome.action, outcome.verdict) == (action, verdict)


@pytest.mark.parametrize(
    ("said", "place"),
    [
        ({"id": 1}, "report has no"),
        ({"facts_checked": [{"fact": "f", "verification": "fine"}]}, r"facts_checked\[0\].verification"),
        (report("fine"), r"claim_checks\[0\].verification"),
        ({"verdict": 1}, "verdict"),
    ],
)
def test_an_unreadable_report_names_the_place(said, place):
    with pytest.raises(InputError, match=place):
        answer_outcome(said)


@pytest.mark.parametrize(
    ("results", "action", "rejected"),
    [
        (("contradicted", "supported"), "passed", False),
        (("abstain", "contradicted"), "flagged", True),
        (("not-addressed",), "flagged", False),
        (("abstain", "abstain"), "abstained", False),
        ((), "abstained", False),
    ],
)
def test_a_field_passes_when_any_record_supports_it(results, action, rejected):
    outcome = field_outcome(records(*results))
    assert (outcome.action, outcome.rejected) == (action, rejected)


def clustered(copies):
    return [
        (
            {"label": label, "evidence": [str(document)]},
            PASSED if (label == TRUE) == (document % 4 > 0) else FLAGGED,
        )
        for document in range(100)
        for label in (TRUE, FAULTY) * copies
    ]


def test_the_interval_resamples_documents_not_rows():
    low, high = board_of(*clustered(1)).figures()["labelled"]["interval"]
    margin = 1.96 * (0.75 * 0.25 / 100) ** 0.5
    assert (low, high) == pytest.approx((0.75 - margin, 0.75 + margin), abs=0.02)
    assert board_of(*clustered(10)).figures()["labelled"]["interval"] == [low, high]


def test_the_interval_depends_on_the_seed_and_not_on_row_order():
    chance = random.Random(1)
    pairs = [(row, chance.choice([PASSED, FLAGGED])) for row, _ in clustered(3) if chance.random() < 0.7]
    first = board_of(*pairs).figures()["labelled"]["interval"]
    assert board_of(*reversed(pairs)).figures()["labelled"]["interval"] == first
    assert board_of(*pairs, seed=1).figures()["labelled"]["interval"] != first


@pytest.mark.parametrize("label", [TRUE, FAULTY])
def test_one_class_leaves_the_two_class_figures_empty(label):
    figures = board_of((label, PASSED), (label, FLAGGED)).figures()
    assert figures["labelled"]["true_passed" if label == TRUE else "faulty_caught"] == 0.5
    assert figures["labelled"]["balanced_accuracy"] is figures["labelled"]["interval"] is None
    assert figures["trade_off"] is None
    json.dumps(figures, allow_nan=False)


def test_spans_are_scored_by_character():
    overlapping = {"label": FAULTY, "spans": [{"start": 0, "end": 6}, {"start": 4, "end": 10}]}
    board = board_of(
        (overlapping, report("unsupported", "direct_observation", spans=[(5, 20), (0, 5)])),
        ({"label": FAULTY, "span": {"start": 0, "end": 10}}, DOWN),
        (TRUE, report("overstated", spans=[(0, 10)])),
        (FAULTY, report("unsupported", spans=[(0, 99)])),
        (overlapping, {"facts_checked": [{"fact": "f", "verification": "no_evidence"}]}),
    )
    assert board.figures()["labelled"]["spans"] == {"rows": 3, "precision": 5 / 25, "recall": 5 / 20}


def test_the_mean_weighs_files_equally_and_leaves_out_one_class_files():
    perfect = board_of(*[(TRUE, PASSED), (FAULTY, FLAGGED)] * 9, file="a")
    blind = board_of(*[(TRUE, PASSED), (FAULTY, PASSED)] * 2, file="b")
    mean = mean_over_files([perfect, blind, board_of((TRUE, FLAGGED), file="c")])
    assert (mean["files"], mean["balanced_accuracy"], mean["interval"]) == (["a", "b"], 0.75, [0.75, 0.75])
    assert mean_over_files([perfect]) is None


def points_of(board):
    return [tuple(point.values()) for point in board.figures()["trade_off"]["points"]]


def test_the_curve_follows_each_rows_lowest_score_and_never_counts_an_abstention():
    board = board_of(
        (TRUE, report("direct_observation", scores=[0.99, 0.8])),
        (TRUE, report("unsupported", scores=[0.4], unchecked=["error"])),
        (FAULTY, report("direct_observation", scores=[0.6])),
        (FAULTY, DOWN),
    )
    assert points_of(board) == [(None, 0.5, 0), (0.4, 0.5, 0), (0.6, 0.5, 0.5), (0.8, 0, 0.5)]


def test_without_scores_the_labels_give_the_operating_points():
    board = board_of(
        (TRUE, PASSED),
        (TRUE, report("reasonable_inference")),
        (FAULTY, REJECTED),
        (FAULTY, report("overstated")),
        (FAULTY, report(gatekeeper="fail", verdict="LOW_CONFID")),
        (FAULTY, DOWN),
    )
    assert points_of(board) == [
        ("flag only contradicted", 1, 0.5),
        ("flag overstated and worse", 1, 0.75),
        ("flag inferences too", 0.5, 0.75),
    ]


def test_the_plot_is_well_formed_and_keeps_a_file_name_as_text():
    figures = board_of((TRUE, PASSED), (FAULTY, FLAGGED), file="<script>&\x1b.jsonl").figures()
    picture = ElementTree.fromstring(draw_trade_off([figures]))
    assert "<script>&\ufffd.jsonl" in picture.itertext()
    assert any((dot.get("cx"), dot.get("cy")) == ("490.0", "56.0") for dot in picture)


def test_answer_cases_count_verdicts_labels_and_false_passes():
    def case(verdicts, label=None):
        return {"expect": {"verdict": verdicts, "verification": label}}

    board = board_of(
        (case(["PASS"], "reasonable_inference"), report("direct_observation", "reasonable_inference")),
        (case(["LOW_CONFID"], "overstated"), FLAGGED),
        (case(["REJECT"], "contradicted"), PASSED),
        (case(["LOW_CONFID", "REJECT"]), DOWN),
        (
            case("low_confid", "unsupported"),
            {"facts_checked": [{"fact": "f", "verification": "no_evidence"}]},
        ),
    )
    cases = board.figures()["cases"]
    assert (cases["right"], cases["matched_by_abstaining"]) == (3, 1)
    assert (cases["labels_right"], cases["labels"]) == (2, 4)
    assert (cases["false_passed"], cases["false_rows"]) == (1, 4)


@pytest.mark.parametrize(
    ("expected", "results", "right"),
    [
        (["supported"], ("supported", "abstain"), 1),
        (["supported"], ("supported", "not-addressed"), 0),
        (["contradicted"], ("abstain", "abstain"), 0),
        (["abstain", "not-addressed"], ("abstain", "abstain"), 1),
        (["abstain", "not-addressed"], ("abstain", "supported"), 0),
    ],
)
def test_a_field_case_needs_every_verifier_that_judges_it(expected, results, right):
    board = board_of(({"field": "total", "expect": {"result": expected}}, records(*results)))
    assert board.figures()["cases"]["right"] == right
