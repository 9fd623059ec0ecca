import dataclasses

import pydantic
import pytest

from sayso import verify_fields
from sayso_verifiers.fields import ModelFieldJudge
from sayso_verifiers.model import Judgement
from sayso_verifiers.model.marks import Mark
from tests.verifiers.fields.inputs import field_input

YES, SILENT, NO = Judgement(1, 0, 0), Judgement(0, 1, 0), Judgement(0, 0, 1)
HALL = "The hall seats 300 and was built for 120."


class ScriptedModel:
    max_tokens = 500

    def __init__(self, judgement=YES):
        self.judgement, self.pairs = judgement, []

    def count_tokens(self, text):
        return len(text.split())

    def judge(self, pairs):
        self.pairs += pairs
        return [self.judgement for _ in pairs]


def result(model, *args, **options):
    return ModelFieldJudge(lambda text: model).verify(field_input(*args, **options))["result"]


def read(*args, **options):
    model = ScriptedModel()
    result(model, *args, **options)
    (pair,) = model.pairs
    return pair


def test_the_model_is_not_asked_what_the_rules_settle_or_what_is_ambiguous():
    model = ScriptedModel()
    assert result(model, "total", 11, "Subtotal 9.00\nTotal 10.00") == "contradicted"
    assert result(model, "due", "2031-04-03", "Due: 03/04/2031") == "abstain"
    assert model.pairs == []


def test_the_model_settles_the_role_of_a_value_that_is_there():
    said = [result(ScriptedModel(each), "capacity", 300, HALL) for each in (YES, SILENT, NO)]
    assert said == ["supported", "not-addressed", "contradicted"]


def test_the_model_cannot_pass_a_value_that_is_not_there():
    assert result(ScriptedModel(), "capacity", 301, HALL) == "not-addressed"
    assert result(ScriptedModel(), "owner", "Ann Lee", "The owner is Bo Chan.") == "not-addressed"


def test_a_choice_or_an_answer_may_be_paraphrased():
    assert result(ScriptedModel(), "status", "Paid", "Settled in full.", value_type="enum") == "supported"
    assert read("has_garden", False, "No outside space.").hypothesis == "It has no garden."


@pytest.mark.parametrize(
    ("text", "value", "note"),
    [
        ("REF NO. SENT DUE DATE\nA-17 2031-04-22 2031-05-22", "2031-05-22", "DUE DATE: 2031-05-22."),
        ("ITEM QTY UNIT PRICE SUM\nRed pen 4 1.50 6.00", 1.5, "Red pen, UNIT PRICE: 1.50."),
        ("Day   Out     In      Left\nMon           40.00   90.00", 40, "Mon, In: 40.00."),
        ("NET\nLEVY\nGROSS\n10.00\n2.00\n12.00", 2, "LEVY: 2.00."),
        ("Buyer:\nSeller:\nAnn Lee\nBo Chan", "Ann Lee", "Buyer: Ann Lee."),
        (
            'Lent by Oak Ltd, a company that has its seat in the town of Ely ("Bank").',
            "Oak Ltd",
            '… ("Bank")',
        ),
        ("Result (750)", 750, "It is in brackets, and this has no minus."),
        ("In thousands\nCalls | 412", 412, "Figures are in thousands, and this leaves that out."),
    ],
)
def test_the_notes_say_what_the_layout_puts_to_the_value(text, value, note):
    assert note in read("other_words", value, text).notes


def test_a_value_from_another_items_line_is_marked():
    table = "Item  Qty  Price\nCup  2  3.00\nBowl  5  8.00"
    pair = read("items[0].cost", 8, table, context={"item": {"name": "Cup"}})
    assert (pair.hypothesis, pair.marks[-1]) == ("The cost of Cup is 8.00.", Mark.MISPLACED)


def test_the_fields_of_a_short_source_share_a_premise_and_a_long_one_is_picked_from():
    assert read("capacity", 300, HALL).premise == read("planned_size", 120, HALL).premise
    premise = read(
        "capacity", 300, "".join(f"Nothing of note on page p{n}.\n" for n in range(500)) + HALL
    ).premise
    assert HALL in premise
    assert len(premise) < 1000


class Described(pydantic.BaseModel):
    size: int = pydantic.Field(description="How many can sit")


@dataclasses.dataclass
class Declared:
    size: int = dataclasses.field(metadata={"description": "How many can sit"})


@pytest.mark.parametrize(
    "values",
    [
        Described(size=300),
        {"halls": [Described(size=300)]},
        Declared(300),
        [{"field": "size", "value": 300, "description": "How many can sit", "evidence": HALL}],
    ],
)
def test_a_description_from_the_schema_reaches_the_model(values):
    model = ScriptedModel()
    judge = {
        "id": "j",
        "version": "1",
        "method": "model",
        "verify": ModelFieldJudge(lambda text: model).verify,
    }
    verify_fields(values, HALL, verifiers=[judge])
    assert [pair.hypothesis for pair in model.pairs] == ["The size (How many can sit) is 300."]
