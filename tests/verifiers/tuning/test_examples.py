from sayso_verifiers.local.judging import Judge
from sayso_verifiers.local.routing import Router
from sayso_verifiers.model import Judgement, Pair
from sayso_verifiers.rules import RulesVerifier
from sayso_verifiers.tuning.examples import Labelled, groups_of
from tests.runs import call, request_of
from tests.verifiers.local.fake_model import FakeModel


def test_training_reads_what_checking_reads():
    request = request_of(
        "They come to $175. It is paid.", call("bill", {"paint": 40, "ladder": 135}), "How much?"
    )
    model = FakeModel(Judgement(1, 0))
    Router(RulesVerifier(), Judge(model, 0.5, False), None).check(request)
    [group] = groups_of(request, [Labelled(claim, ("entailment",)) for claim in request.claims])
    assert [
        Pair(group.premise, each.hypothesis, each.notes, each.marks) for each in group.examples
    ] == model.pairs


def test_a_true_claim_whose_line_was_not_picked_is_left_out_and_a_false_one_kept():
    shelves = [f"Shelf {number} holds stationery." for number in range(300)]
    request = request_of("Shelf 7 is full.", "\n".join([*shelves[:150], "No room anywhere.", *shelves[150:]]))
    labelled = [
        Labelled(request.claims[0], (label,), "No room anywhere") for label in ("entailment", "neutral")
    ]
    assert [each.labels for group in groups_of(request, labelled) for each in group.examples] == [
        ("neutral",)
    ]


def test_a_true_claim_with_a_figure_that_nothing_shows_is_left_out():
    request = request_of("It comes to $1,287.", call("bill", {"paint": 40}))
    labelled = [Labelled(request.claims[0], (label,)) for label in ("entailment", "contradiction")]
    assert [each.labels for group in groups_of(request, labelled) for each in group.examples] == [
        ("contradiction",)
    ]
