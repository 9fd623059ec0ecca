import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sayso.cli.app import app
from sayso.evaluation import in_fit_half

VERBATIM, DOWN, UNPREPARED = (
    ("--verifier", f"tests.evaluation.verifiers:{name}") for name in ("Verbatim", "Down", "Unprepared")
)
EXAMPLE = Path(__file__).parents[2] / "examples" / "labelled.jsonl"
SOURCE = "The shop opens at nine. Parking is free."
TRANSCRIPT = [
    {"role": "system", "content": SOURCE},
    {"role": "user", "content": "When do you open?"},
    {"role": "assistant", "content": "The shop opens at ten."},
]
ANSWERS = [
    {"id": "claim", "claim": "Parking is free.", "evidence": [SOURCE], "label": "supported"},
    {"id": "reworded", "answer": "Parking costs nothing.", "evidence": [SOURCE], "label": "supported"},
    {
        "id": "answer",
        "answer": "Parking is free. Dogs are welcome.",
        "evidence": [SOURCE],
        "label": "unsupported",
        "spans": [{"start": 17, "end": 34}],
    },
    {"id": "turn", "messages": TRANSCRIPT, "label": "unsupported", "span": {"start": 18, "end": 21}},
]
FIELDS = [
    {"id": value, "field": "total", "value": value, "evidence": ["Total 52. Cash 60."], "label": label}
    for value, label in [(52, "supported"), (60, "unsupported"), (7, "unsupported")]
]


@pytest.fixture
def saved(tmp_path):
    def save(rows, name="rows.jsonl"):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        (tmp_path / name).write_text("".join(line + "\n" for line in lines))
        return tmp_path / name

    return save


def sayso(*arguments, input=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=input, catch_exceptions=False)


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def figures_of(*arguments):
    result = sayso("eval", "--json", *arguments)
    assert result.exit_code == 0, result.output
    return lines_of(result.stdout)[0]


def rates(figures):
    return figures["labelled"]["true_passed"], figures["labelled"]["faulty_caught"]


def test_claim_answer_and_transcript_rows_are_scored(saved):
    figures = figures_of(saved(ANSWERS), *VERBATIM)
    assert rates(figures) == (0.5, 1)
    assert figures["labelled"]["spans"]["recall"] == 1
    assert figures["labelled"]["spans"]["precision"] == 20 / (22 + 17 + 22)
    assert figures["verifiers"] == ["verbatim 1"]
    assert figures["rows_per_second"] > 0


@pytest.mark.parametrize("rows", [ANSWERS, FIELDS])
def test_a_verifier_that_is_down_catches_nothing(saved, rows):
    figures = figures_of(saved(rows), *DOWN)
    assert rates(figures) == (0, 0)
    assert figures["labelled"]["f1"] == figures["labelled"]["balanced_accuracy"] == 0
    assert f"Abstained on {len(rows)} rows" in sayso("eval", saved(rows), *DOWN).stdout


def test_a_field_needs_only_one_of_several_verifiers(saved):
    figures = figures_of(saved(FIELDS), *DOWN, *VERBATIM)
    assert rates(figures) == (1, 0.5)
    assert figures["abstentions"] == {"rows": 0, "partly_judged_rows": 3, "reasons": {"error": 3}}


def test_several_files_end_with_their_mean(saved):
    arguments = ["eval", saved(ANSWERS, "a.jsonl"), saved(FIELDS, "b.jsonl"), *VERBATIM]
    assert lines_of(sayso(*arguments, "--json").stdout)[2]["mean"]["true_passed"] == 0.75
    assert " ".join(sayso(*arguments).stdout.splitlines()[-1].split()).startswith(
        "Mean of 2 files 75.0% 75.0%"
    )


def test_cases_are_scored_against_what_they_expect(saved):
    reply = {"claim_checks": [{"claim_id": "c1", "verification": "overstated"}]}
    case = {"claim": "It always works.", "evidence": ["It may work."], "verifier_output": reply}
    rows = [
        {**case, "expect": {"verdict": ["LOW_CONFID"], "verification": v}}
        for v in ("overstated", "unsupported")
    ]
    shown = sayso("eval", saved(rows), "--verifier", "recorded").stdout
    assert "100.0% (2 of 2)" in shown
    assert "50.0% (1 of 2)" in shown


def test_mistakes_say_where_what_and_why_and_hold_no_score(saved, tmp_path):
    missed = {**ANSWERS[0], "label": "unsupported", "span": {"start": 11, "end": 15}, "note": "é\ud83d"}
    out = tmp_path / "mistakes.jsonl"
    figures_of(saved([*ANSWERS, missed, *FIELDS]), *VERBATIM, "--mistakes", out)
    alarm, answer, field = lines_of(out.read_text(encoding="utf-8"))
    assert (alarm["line"], alarm["id"], alarm["mistake"]) == (2, "reworded", "false_alarm")
    assert alarm["claim_checks"][0]["claim_text"] == "Parking costs nothing."
    assert (answer["mistake"], answer["marked"], answer["note"]) == ("missed_fault", ["free"], "é\ud83d")
    assert (field["value"], field["said"][0]["result"]) == (60, "supported")
    assert "score" not in out.read_text(encoding="utf-8")


def test_scores_give_a_curve_and_a_plot(saved, tmp_path):
    figures = figures_of(saved(ANSWERS), *VERBATIM, "--plot", tmp_path / "curve.svg")
    assert [point["flag_up_to"] for point in figures["trade_off"]["points"]] == [None, 0, 1 / 3, 0.8, 1]
    assert "passes 50%, catches 100%" in (tmp_path / "curve.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(("command", "rows"), [("check", ANSWERS), ("fields", FIELDS)])
def test_stored_reports_score_as_the_run_did(saved, command, rows):
    path = saved(rows)
    reports = lines_of(sayso(command, path, "--json", *VERBATIM).stdout)
    live = figures_of(path, *VERBATIM)
    joined = figures_of(path, "--reports", saved(reports[::-1], "reports.jsonl"))
    pairs = list(zip(rows, reports, strict=True))
    carried = figures_of(saved([{**row, "report": report} for row, report in pairs]))
    relabelled = figures_of(saved([{**report, "label": row["label"]} for row, report in pairs]))
    assert joined["labelled"] == carried["labelled"] == live["labelled"]
    assert rates(relabelled) == rates(live)
    assert (joined["stored_reports"], joined["rows_per_second"]) == (len(rows), None)


def test_reports_with_only_facts_are_scored_unless_a_verifier_is_named(saved):
    facts = [
        {"facts_checked": [{"fact": "f", "verification": label}]}
        for label in ("direct_evidence", "indirect_support", "no_evidence", "direct_evidence")
    ]
    path = saved([{**row, "self_evaluation": said} for row, said in zip(ANSWERS, facts, strict=True)])
    figures = figures_of(path)
    assert (rates(figures), figures["facts_only"]) == ((1, 0.5), 4)
    assert rates(figures_of(path, *VERBATIM)) == (0.5, 1)


def test_a_missing_or_ambiguous_report_is_an_error_for_its_row(saved):
    reports = [{"id": name, "verdict": "PASS"} for name in ("claim", "answer", "answer")]
    result = sayso("eval", saved([*ANSWERS[:3], ANSWERS[0]]), "--reports", saved(reports, "reports.jsonl"))
    assert "line 2: id 'reworded' has no stored reports" in result.stderr
    assert "line 3: id 'answer' has 2 stored reports" in result.stderr
    assert "line 4: id 'claim' is also that of an earlier row" in result.stderr
    assert "1 row, 3 bad rows left out" in result.stdout
    assert result.exit_code == 2


def test_records_that_were_edited_or_are_for_another_value_are_refused(saved):
    report = lines_of(sayso("fields", saved(FIELDS), "--json", *VERBATIM).stdout)[0]
    edited = {"verifications": [{**report["verifications"][0], "result": "contradicted"}]}
    result = sayso("eval", saved([{**FIELDS[1], "report": report}, {**FIELDS[0], "report": edited}]))
    assert "line 1: value is not the one" in result.stderr
    assert "line 2: report.verifications[0]: the id does not match" in result.stderr


def test_halves_partition_the_file_and_samples_are_seeded_and_nested(saved, tmp_path):
    rows = [
        {"id": n, "claim": "No.", "evidence": [f"Text {n // 2}."], "label": "supported"} for n in range(30)
    ]

    def chosen(*flags):
        figures_of(saved(rows), *VERBATIM, "--mistakes", tmp_path / "out", *flags)
        return {mistake["id"] for mistake in lines_of((tmp_path / "out").read_text())}

    fit, sample = chosen("--split", "fit"), chosen("--limit", 5)
    assert fit == {row["id"] for row in rows if in_fit_half(row)}
    assert chosen("--split", "held-out") == set(range(30)) - fit
    assert len(sample) == 5
    assert sample == chosen("--limit", 5) != chosen("--limit", 5, "--seed", 1)
    assert sample < chosen("--limit", 10)
    assert chosen("--split", "fit", "--limit", 4) < fit


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{oops", "not valid JSON"),
        ("3", "expected an object"),
        ({"label": None}, "label is missing"),
        ({"label": True}, "label true could mean either class"),
        ({"label": "0"}, 'label "0" could mean either class'),
        ({"label": "fine"}, 'label "fine" is not a known label'),
        ({"span": {"start": 0, "end": 3}}, 'label is "supported", but'),
        ({"label": "unsupported", "spans": [{"start": 0, "end": 99}]}, "spans ends at 99"),
        ({"label": "unsupported", "spans": ["free"]}, 'spans: "free" is not'),
        ({"label": None, "expect": {"verdict": ["OK"]}}, "expect.verdict must be"),
        ({"label": None, "expect": {"result": ["supported"]}}, "expect.verdict is missing"),
        ({"claim": 5}, "claim must be a string"),
        (json.dumps({**FIELDS[0], "evidence": []}), "there is no evidence"),
    ],
)
def test_a_bad_row_is_named_and_the_others_go_on(saved, row, message):
    path = saved([ANSWERS[0], row if isinstance(row, str) else {**ANSWERS[0], **row}, ANSWERS[2]])
    result = sayso("eval", path, "--json", *VERBATIM)
    error, figures = lines_of(result.stdout)
    assert error["error"].startswith(f"{path}, line 2: {message}")
    assert (figures["rows"], figures["bad_rows"], result.exit_code) == (2, 1, 2)


def test_labels_in_another_case_and_an_array_on_standard_input_are_read():
    rows = [{**ANSWERS[0], "label": " Supported"}, {**ANSWERS[2], "label": "NOT_ADDRESSED"}]
    result = sayso("eval", "-", "--json", *VERBATIM, input="\ufeff" + json.dumps(rows, indent=2))
    assert rates(json.loads(result.stdout)) == (1, 1)


@pytest.mark.parametrize("rows", [ANSWERS[:2], ANSWERS[2:]])
def test_one_class_says_what_cannot_be_measured(saved, tmp_path, rows):
    result = sayso("eval", saved(rows), *VERBATIM, "--plot", tmp_path / "curve.svg")
    assert "n/a (needs both true and faulty rows)" in result.stdout
    assert "was not drawn" in result.stderr
    assert result.exit_code == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--mistakes", "rows.jsonl"], "is also an input"),
        (["--mistakes", "absent/out.jsonl"], "cannot be written"),
        (["--plot", "curve.png"], "must end in .svg"),
        (["--reports", "rows.jsonl", *VERBATIM], "--reports runs no verifier"),
        (["--reports", "absent.jsonl"], "cannot be read"),
        (["--verifier", "nobody", "--mistakes", "old.jsonl"], "there is no verifier"),
        ([*VERBATIM, *DOWN], "checked by one verifier"),
        (UNPREPARED, "no weights"),
    ],
)
def test_bad_usage_is_said_once_and_loses_nothing(saved, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    before = {path: path.read_text() for path in (saved(ANSWERS), saved(["kept"], "old.jsonl"))}
    result = sayso("eval", "rows.jsonl", *flags)
    assert (result.exit_code, result.stdout, result.stderr.count(message)) == (2, "", 1)
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before


def test_an_empty_half_is_an_error(saved):
    half = "held-out" if in_fit_half(ANSWERS[0]) else "fit"
    result = sayso("eval", saved(ANSWERS[:1]), *VERBATIM, "--split", half)
    assert f"has no rows in the {half} half" in result.stderr
    assert result.exit_code == 2


def test_the_example_is_readable_and_has_both_classes():
    labelled = figures_of(EXAMPLE, *VERBATIM)["labelled"]
    assert labelled["true"]["rows"] == labelled["faulty"]["rows"] == labelled["documents"] == 6
