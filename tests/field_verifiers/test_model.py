from sayso_verifiers.fields import ModelFieldJudge
from sayso_verifiers.model import Judgement
from tests.field_verifiers.inputs import field_input


class ScriptedModel:
    """Entails or contradicts the hypotheses that contain given words."""

    max_tokens = 200

    def __init__(self, entails=(), contradicts=()):
        self.entails, self.contradicts, self.pairs = entails, contradicts, []

    def count_tokens(self, text):
        return len(text.split())

    def judge(self, pairs):
        self.pairs += pairs
        return [self._judge(hypothesis) for _, hypothesis in pairs]

    def _judge(self, hypothesis):
        if any(words in hypothesis for words in self.contradicts):
            return Judgement(0, 0, 1)
        return (
            Judgement(1, 0, 0) if any(words in hypothesis for words in self.entails) else Judgement(0, 1, 0)
        )


def result(model, *args, **options):
    return ModelFieldJudge(model).verify(field_input(*args, **options))["result"]


def test_the_model_is_not_asked_what_the_rules_settle_or_what_is_ambiguous():
    model = ScriptedModel(entails=[""])
    assert result(model, "total", 9, "Subtotal 9.00\nTotal 10.00") == "contradicted"
    assert result(model, "due", "2031-04-03", "Due: 03/04/2031") == "abstain"
    assert model.pairs == []


def test_a_value_must_beat_its_rivals():
    text = "The hall seats 300 and was built for 120."
    assert result(ScriptedModel(entails=["capacity is 300"]), "capacity", 300, text) == "supported"
    assert result(ScriptedModel(entails=["capacity is 300"]), "capacity", 120, text) == "contradicted"
    assert result(ScriptedModel(entails=[""]), "capacity", 120, text) == "abstain"
    assert result(ScriptedModel(), "capacity", 300, text) == "not-addressed"
    assert result(ScriptedModel(entails=["300"]), "capacity", 300, text) == "abstain"


def test_the_model_cannot_pass_a_value_that_is_not_there():
    assert result(ScriptedModel(entails=[""]), "capacity", 301, "The hall seats 300.") != "supported"
    assert result(ScriptedModel(entails=[""]), "owner", "Ann Lee", "Bo Chan runs the hall.") != "supported"


def test_false_needs_a_denial_and_not_just_silence():
    denies = ScriptedModel(entails=["Pets are not allowed"], contradicts=["Pets are allowed"])
    assert result(denies, "pets_allowed", False, "Leave your dog at home.") == "supported"
    assert result(denies, "pets_allowed", True, "Leave your dog at home.") == "contradicted"
    assert result(ScriptedModel(), "pets_allowed", False, "The flat is sunny.") == "not-addressed"


def test_a_choice_may_be_paraphrased():
    model = ScriptedModel(entails=["is paid"])
    assert result(model, "status", "paid", "Settled in full.", value_type="enum") == "supported"


def test_a_long_source_is_read_in_short_windows():
    model = ScriptedModel(entails=["capacity is 300"])
    text = "Nothing of note here. " * 500 + "The hall seats 300."
    assert result(model, "capacity", 300, text) == "supported"
    assert all(len(premise) < 100 for premise, _ in model.pairs)


def test_text_in_another_script_is_not_put_to_the_model():
    assert (
        result(ScriptedModel(entails=["are allowed"]), "pets_allowed", True, "这里不可以养猫。") == "abstain"
    )
