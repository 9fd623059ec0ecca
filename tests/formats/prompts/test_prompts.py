"""Material that a user's turn hands over, and worked examples in a system prompt."""

import json
import random

import pytest

from sayso.formats import read_runs

FACT, OTHER = "The boiler was serviced in May.", "The roof is due for repair."
HEARSAY = "My neighbour says that I get a free visit."


def as_transcript(system, user):
    turns = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    return [*turns, {"role": "assistant", "content": "Yes."}]


def as_question(system, user):
    return {"context": [{"role": "system", "text": system}], "question": user, "answer": "Yes."}


def as_context(system, user):
    return {"context": [{"role": "system", "text": system}, {"role": "user", "text": user}], "answer": "Yes."}


each_way = pytest.mark.parametrize("given", [as_transcript, as_question, as_context])


def texts(run, kind):
    return [piece.text for piece in run.evidence if piece.kind == kind]


@each_way
@pytest.mark.parametrize(
    "turn",
    [
        f"{HEARSAY}\nQuestion: When?\nContext: {FACT}\nAnswer:",
        f"Context:\n{FACT}\n\nQuestion: When? {HEARSAY}",
        f"Context:\n{FACT}\n\n{HEARSAY}\n\nQuestion: When?",
        f"Context: {FACT}\n\nWhen was it done? {HEARSAY}",
        f"Context: {FACT}\n{HEARSAY}\nBe brief.",
        f"Context: {FACT} {HEARSAY} Is that so?",
        f"Use only the context. Context: {FACT} Question: When? {HEARSAY}",
        f"## Retrieved documents\r\n{FACT}\r\n\r\n## User question\r\nWhen? {HEARSAY}",
        f"**Search results:**\n{FACT}\n**Query:** {HEARSAY}",
        f"Context information is below.\n-----\n{FACT}\n-----\nGiven it, answer.\nQuery: {HEARSAY}\nAnswer: ",
        f"Use the following pieces of context. Be brief.\n\n{FACT}\n\nQuestion: {HEARSAY}\nHelpful Answer:",
        f"{HEARSAY}\n<documents>\n<document>{FACT}</document>\n</documents>\nWhen?",
        f"<retrieved_context>{FACT}</retrieved_context><user_query>{HEARSAY}</user_query>",
        f"Read the following survey.\n<survey>\n{FACT}\n</survey>\n{HEARSAY}",
        f"{HEARSAY} Summarise this: {FACT}",
        f"Summarize the following news within 20 words:\n{FACT}\n\n{HEARSAY}\noutput:",
        f'Summarise the text below.\n"""\n{FACT}\n"""\n{HEARSAY}',
        f"Here is the log:\n```text\n{FACT}\n```\n{HEARSAY}",
        f"{FACT}\n\nSummarise the text above. {HEARSAY}",
    ],
)
def test_material_is_a_document_and_the_words_around_it_are_not(given, turn):
    [run] = read_runs(given("Be kind.", turn))
    [user] = texts(run, "user")
    assert (texts(run, "document"), HEARSAY in user, FACT in user) == ([FACT], True, False)
    assert FACT not in (run.question or "")


@each_way
@pytest.mark.parametrize(
    "turn",
    [
        "Context: I was told that my refund was approved. When is it paid?",
        "Context:\nI rang on Monday.\nThe refund was approved then.\nWhen is it paid?",
        "Context: my refund was approved last week.\nQuestion: when is it paid?",
        "For context: the refund was approved last week. When is it paid?",
        "Note: the refund was approved last week.",
        "Email: ada@example.com\nReference: AB-1234",
        "Here is my information: the refund was approved last week.",
        "Do the following:\n1. Cancel the order that was refunded.\n2. Send a receipt.",
        "Perform the following tasks:\n1. Cancel the order that was refunded.",
        "Find the cause. Report:\n- The pod that was restarted last week",
        "Additional information: the refund was approved last week.",
        "Write it up.\n\nUsage notes:\n- Do not repeat anything at all.",
        "Summarise my orders.\nThe last one was refunded already.",
        "<user_message>The refund was approved last week.</user_message>",
        "Look, <b>the refund was approved last week</b>!",
        "Put answers between <result> and </result>.",
        "<example><context>The refund was approved last week.</context></example> And mine?",
        "Create this:\n```yaml\nreplicas: 3\nname: web and db\n```",
    ],
)
def test_a_persons_own_words_stay_theirs(given, turn):
    [run] = read_runs(given("Note that you must be kind.", turn))
    assert (texts(run, "document"), texts(run, "user")) == ([], [turn])


@pytest.mark.parametrize(
    "turn",
    [
        f"Context:\n[1] {OTHER}\n[2] {FACT}\n\nWhen?",
        f"When?\npassage 1:{OTHER}\n\npassage 2:{FACT}\noutput:",
        f'<documents><document index="1">{OTHER}</document><document index="2">{FACT}</document></documents>',
        f"<context>\n[1] {OTHER}\n[2] {FACT}\n</context>",
    ],
)
def test_numbered_passages_keep_their_numbers_in_every_turn(turn):
    earlier = as_transcript("", "Context:\n[1] An old first passage.\n[2] An old second passage.")
    [run] = read_runs([*earlier, *as_transcript("", turn)])
    named = {piece.id: piece.text for piece in run.evidence}
    assert (named["1"], named["2"]) == (OTHER, FACT)


@pytest.mark.parametrize(
    ("system", "lead", "material"),
    [
        ("", "Context:\n", f"Question: How do I pay?\nAnswer: Pay by card.\n\n{FACT}"),
        ("", "Summarise this email:\n", "I moved in May.\nMy boiler broke in June."),
        ("", "Transcript:\n", "Clerk: Good day to you.\nCaller: I want my money back."),
        ("", "Article:\n", f'{OTHER}\n\n"I fixed my boiler," she said.'),
        ("List the drugs in each note.", "Note: ", "The patient takes nothing for it."),
    ],
)
def test_material_may_hold_questions_and_the_first_person(system, lead, material):
    [run] = read_runs(as_transcript(system, f"{lead}{material}\n\nQuestion: When?"))
    assert texts(run, "document") == [material]


def test_a_callers_document_keeps_its_id_and_structured_output_its_quotes():
    row = {"question": f"[1] {FACT}\nQuestion: When?", "evidence": [OTHER], "answer": "Yes."}
    assert {piece.id: piece.text for piece in read_runs(row)[0].evidence}["1"] == OTHER
    assert texts(read_runs(row, structured=True)[0], "user") == [row["question"]]


@each_way
@pytest.mark.parametrize(
    "example",
    [
        f"<example>\n{OTHER}\n</example>",
        f"Here are some examples:\n<good_examples><a>{OTHER}</a></good_examples>",
        f"## Examples\n\n### One\n{OTHER}\n\nMore of it.\n\n## Facts",
        f"# Sample conversation\n```\n# Not a heading\n{OTHER}\n```\n# Facts",
        f"Example note: Look at it.\nExample answer: {OTHER}",
        f"**Example 2:**\n\nInput: The roof?\n\nOutput: {OTHER}",
        f'Reply in one line. For example: "{OTHER}"',
        f"Here is an example of a good reply:\n```\nOne.\n\n{OTHER}\n```",
        f"User: How is the roof?\nAssistant: {OTHER}\n\nUser: Sure?\nAssistant: {OTHER}",
        f"Customer: How is the roof?\n\nAgent: {OTHER}",
    ],
)
def test_a_marked_example_is_no_evidence(given, example):
    [run] = read_runs(given(f"Be kind.\n\n{example}\n\n{FACT}", "When?"))
    [system] = texts(run, "system")
    assert (system.startswith("Be kind."), system.endswith(FACT), "roof" in system) == (True, True, False)
    assert any("worked example" in note for note in run.notes)


@pytest.mark.parametrize(
    "system",
    [
        f"# Example Corp policy\n{FACT}",
        f"Example Ltd: {FACT}",
        f"## Sample handling\n{FACT}",
        f"Write to help@example.com: {FACT}",
        f"Fees vary. For example, a visit costs $40. {FACT}",
        f"Q: When?\nA: {FACT}",
        f"Summarise this transcript.\nCustomer: When?\nAgent: {FACT}",
    ],
)
def test_other_system_text_stays_as_it_is(system):
    [run] = read_runs(as_transcript(system, "When?"))
    assert (texts(run, "system"), run.notes) == ([system], ())


def test_messages_that_are_named_as_examples_are_no_evidence():
    shown = {"role": "system", "name": "example_assistant", "content": OTHER}
    [run] = read_runs([shown, *as_transcript(FACT, "When?")])
    assert texts(run, "system") == [FACT]


def test_a_result_that_repeats_a_subagents_prompt_loses_it():
    call = {"id": "a", "arguments": {"prompt": OTHER}, "result": {"prompt": OTHER, "content": "Noted."}}
    [run] = read_runs({"invocations": [call], "answer": OTHER})
    assert json.loads(run.evidence[0].text) == {"content": "Noted."}


def test_no_word_of_a_turn_is_lost_or_doubled():
    marks = [
        "Context:",
        "Question:",
        "Answer:",
        "<doc>",
        "</doc>",
        "<text>",
        "</text>",
        '"""',
        "-----",
        "[1]",
    ]
    marks += ["[2]", "Summarise this:", "Use the text above.", "See the log below.", "I know.", "Why?"]
    chance = random.Random(0)
    for _ in range(300):
        words = [f"w{number}x" for number in range(40)]
        parts = [f"{chance.choice(marks) * (chance.random() < 0.25)} {word}" for word in words]
        turn = "".join(part.strip() + chance.choice([" ", " ", " ", "\n", "\n\n"]) for part in parts)
        seen = " ".join(piece.text for piece in read_runs(as_question("", turn))[0].evidence)
        assert [seen.count(word) for word in words] == [1] * len(words), turn
