"""From labels to figures, a calibration and a tuned model. Scores are written in the claims."""

import json

import numpy as np
import pytest

import sayso as library
from sayso.evaluation import document_key
from sayso.evaluation.bounds import faulty_needed, least_share, misses_allowed, most_lenient_threshold
from sayso.evaluation.claim_labels import ClaimLabel, ClaimResult, label_each
from sayso.evaluation.truth import Label as Truth
from sayso.evaluation.tuning import Lesson, judge
from sayso.formats import read_runs
from sayso.gate import claims_of
from sayso.gate.port import Span
from sayso.labels import Label
from sayso.store import Store
from tests.cli.test_evaluate import figures_of, lines_of, saved, sayso  # noqa: F401
from tests.evaluation.verifiers import Numbered

NAME = "tests.evaluation.verifiers:Numbered"
NUMBERED = ("--verifier", NAME)


def rows(true=(), faulty=()):
    labelled = [(n, "supported") for n in true] + [(n, "unsupported") for n in faulty]
    return [
        {"id": f"r{at}", "answer": f"It is at {n}.", "evidence": [f"log-{at}"], "label": label}
        for at, (n, label) in enumerate(labelled)
    ]


@pytest.fixture
def run(saved, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    return lambda command, given, *more: sayso(command, saved(given), *NUMBERED, *more)


def test_the_bounds_are_the_textbook_ones():
    assert [faulty_needed(each) for each in (0.9, 0.95, 0.99)] == [29, 59, 299]
    assert [misses_allowed(n, 0.9) for n in (0, 28, 29, 45, 46, 61, 100)] == [None, None, 0, 0, 1, 2, 4]
    assert least_share(29, 29) == pytest.approx(0.05 ** (1 / 29))


@pytest.mark.parametrize(("faulty", "catch", "steps"), [(29, 0.9, 10**9), (200, 0.9, 10**9), (60, 0.8, 20)])
def test_the_bound_holds_95_times_in_100(faulty, catch, steps):
    """Scores are uniform, on a grid that makes ties, so what a threshold really catches is known."""
    trials = np.random.default_rng(0).integers(steps, size=(4000, faulty)) / steps
    thresholds = np.array([most_lenient_threshold(each.tolist(), catch) for each in trials])
    held = np.mean((np.floor(thresholds * steps + 1e-6) + 1) / steps >= catch)
    assert held >= 0.95 - 2 * np.sqrt(0.95 * 0.05 / len(trials))
    assert steps < 100 or held < 0.98, "it is stricter than it need be"


def test_a_calibration_is_the_most_lenient_that_holds_and_is_used_wherever_strict_is(run):
    given = rows(true=[600, 700, 900, 950], faulty=[*range(100, 144), 650, 990])
    result = run("calibrate", given, "--catch", "0.9", "-o", "cal.json")
    assert "97.8% (45 of 46)" in result.stdout and "25.0% of true answers do not pass" in result.stdout
    assert "new traffic is like the labelled rows" in result.stdout
    figures = lines_of(run("eval", given, "--json", "--calibration", "cal.json").stdout)[0]
    assert (figures["labelled"]["faulty"]["flagged"], figures["labelled"]["true"]["passed"]) == (45, 3)
    checked = lines_of(run("check", rows([650, 651]), "--json", "--calibration", "cal.json").stdout)
    assert [each["verdict"] for each in checked] == ["LOW_CONFID", "PASS"]
    assert checked[0]["self_evaluation"]["verifier"]["version"].startswith("1.calibrated-")
    stream = library.check_stream(["It is at 650."], evidence=["x"], verifier=NAME, calibration="cal.json")
    assert "650" not in "".join(stream)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            rows([900] * 10, range(100, 110)),
            "at least 29 faulty answers, and these rows have 10. Label 19 more",
        ),
        (rows([], [100]) * 40, "these rows have 1."),
        (rows([], [*range(100, 130), 1000]), "1 of 31 faulty answers pass or go unchecked"),
        (rows([], [*range(100, 130), "dawn"]), "(1 with an abstention)"),
        ([*rows([], range(100, 130)), {"answer": "x", "evidence": [], "label": 1}], "line 31: label 1"),
    ],
)
def test_without_a_bound_nothing_is_written(run, tmp_path, given, message):
    (tmp_path / "cal.json").write_text("earlier")
    result = run("calibrate", given, "-o", "cal.json")
    assert (result.exit_code, (tmp_path / "cal.json").read_text()) == (2, "earlier")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"verifier": {"id": "numbered", "version": "2", "method": "model"}}, "was made for numbered 2"),
        ({"threshold": 0}, "threshold must be greater than 0"),
        ({"kind": "other"}, "not a calibration"),
    ],
)
def test_a_calibration_that_does_not_fit_is_refused(run, tmp_path, change, message):
    run("calibrate", rows([], range(100, 130)), "-o", "cal.json")
    (tmp_path / "cal.json").write_text(json.dumps(json.loads((tmp_path / "cal.json").read_text()) | change))
    with pytest.raises(library.InputError, match=message):
        Numbered(calibration="cal.json")


def test_a_store_and_its_export_are_read_alike(tmp_path):
    path, system = tmp_path / "labels", {"role": "system", "content": "Be brief."}
    with Store(path) as store:
        for at, (score, mark, claim_id, queue) in enumerate(
            [
                (700, "unsupported", "c2", "random"),
                (900, "supported", None, None),
                (400, "supported", "c2", "unsure"),
            ]
        ):
            said = {"role": "assistant", "content": f"It was at 990. It is at {score}."}
            library.check(
                [system, {"role": "user", "content": f"Gauge {at}?"}, said], verifier=NAME, store=store
            )
            label = Label(label=mark, by="a", claim_id=claim_id, queue=queue)
            store.add_label(store.reports().items[0].key, label)
    exported = sayso("records", "labels", "--store", path).stdout
    (tmp_path / "rows.jsonl").write_text(exported)
    assert document_key(lines_of(exported)[0]) == '["Gauge 0?"]'
    same = ("rows", "partly_labelled", "not_sampled", "labelled", "claims")
    found = [
        figures_of(*source, *NUMBERED) for source in ([path], ["--store", path], [tmp_path / "rows.jsonl"])
    ]
    assert all([each[key] for key in same] == [found[0][key] for key in same] for each in found)
    assert [found[0][key] for key in same[:3]] == [3, 1, 2]
    assert (found[0]["claims"]["true"]["flagged"], found[0]["claims"]["faulty"]["passed"]) == (1, 1)
    result = sayso("calibrate", path, *NUMBERED, "--catch", "0.01", "-o", tmp_path / "cal.json", "--json")
    assert json.loads(result.stdout)["threshold"] == pytest.approx(0.7)
    refused = sayso("eval", f"postgresql://a:hunter2@/db?host={tmp_path}", *NUMBERED)
    assert refused.exit_code == 2 and "hunter2" not in refused.output


@pytest.mark.parametrize(
    ("given", "least", "status"),
    [
        (rows([900, 100], [100]), ("--min-passed", "0.5", "--min-caught", "1"), 0),
        (rows([900, 100], [100]), ("--min-passed", "0.6"), 1),
        (rows([900], [100, "dawn"]), ("--min-caught", "0.9"), 1),
        (rows([900]), ("--min-caught", "0.9"), 2),
        (rows([900]), ("--min-passed", "80"), 2),
        ([*rows([100]), "{"], ("--min-passed", "0.5"), 2),
    ],
)
def test_eval_is_a_gate(run, given, least, status):
    assert run("eval", given, *least).exit_code == status


def test_two_runs_are_compared_row_by_row(run):
    run("eval", rows([900, 100, 900], [100]), "--results", "before.jsonl")
    result = run("eval", rows([100, 900, 900], [100, 100])[::-1], "--compare", "before.jsonl")
    assert "4 rows in both, 1 fixed, 1 broken" in result.stdout and "1 only here" in result.stdout
    assert result.stdout.splitlines()[-2].split()[:5] == ["broken", "passed", "->", "flagged", "r0"]
    assert "--results wrote" in run("eval", rows([900]), "--compare", "rows.jsonl").stderr


@pytest.mark.parametrize(
    ("answer", "labels", "expected"),
    [
        (Truth(False), [], "ss"),
        (Truth(True), [], ""),
        (Truth(True, (Span(12, 14),)), [], "su"),
        (Truth(True, (Span(3, 14),)), [], ""),
        (Truth(True), [ClaimLabel(label="unsupported", claim_id="c2")], "u"),
        (Truth(False), [ClaimLabel(label="needs_no_evidence", span={"start": 0, "end": 10})], "ns"),
    ],
)
def test_a_claim_is_trained_on_only_where_its_label_is_known(answer, labels, expected):
    [checked] = read_runs({"answer": "It is red. It is big.", "evidence": ["x"]})
    assert "".join(mark[0] for _, mark in label_each(claims_of(checked), answer, labels)) == expected


def test_tune_holds_conversations_out_and_nothing_is_measured_on_the_others(run, tmp_path):
    given = rows([900] * 40, range(600, 640))
    for row in given:
        row["task"] = row["evidence"][0] = f"task-{int(row['id'][1:]) // 2}-"
        row["question"] = row["id"]
    result = run("tune", given, "-o", "tuned")
    assert "Trained on 60 claims. On 10 conversations" in result.stdout and "is better" in result.stdout
    assert len(set((tmp_path / "tuned" / "seen").read_text().split())) == 30
    assert "tuned on 60 rows" in run("eval", given, "--model", "tuned").stderr
    assert "these rows have 10." in run("calibrate", given, "--model", "tuned", "-o", "cal.json").stderr
    assert "already holds a tuned model" in run("tune", given, "-o", "tuned").stderr
    assert "already holds files" in run("tune", given, "-o", ".").stderr
    assert run("tune", given[30:50], "-o", "few").exit_code == 2 and not (tmp_path / "few").exists()


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({(True, "passed", "flagged"): 5}, "better"),
        ({(True, "passed", "flagged"): 4}, "not shown to be better"),
        ({(False, "flagged", "passed"): 9, (True, "flagged", "passed"): 2}, "not shown to be better"),
        ({(False, "passed", "abstained"): 1}, "worse"),
    ],
)
def test_a_model_is_called_better_only_if_it_is(changes, outcome):
    claims = [(False, "passed", "passed")] * 50 + [(True, "flagged", "flagged")]
    claims += [change for change, times in changes.items() for _ in range(times)]
    lessons = [Lesson(None, str(at), (), ()) for at in range(len(claims))]
    before, after = ([[ClaimResult(each[0], each[side])] for each in claims] for side in (1, 2))
    assert judge(lessons, before, after)["outcome"] == outcome
