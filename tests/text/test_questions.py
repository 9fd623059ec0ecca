import pytest

from sayso.text.questions import only_asks


@pytest.mark.parametrize("text", ["Is it in? When? ", "Is Dr. Lee in?", "发货了吗？", "هل وصل؟", "Lost?!"])
def test_questions_alone(text):
    assert only_asks(text)


@pytest.mark.parametrize(
    "text", ["I paid. Is it in?", "Order 81\nIs it in?", "我付了。到了吗？", "Why? I paid", ""]
)
def test_a_statement_beside_them(text):
    assert not only_asks(text)
