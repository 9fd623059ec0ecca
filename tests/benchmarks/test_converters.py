"""Each converter, on invented files that are laid out like its source's."""

import lzma

import pytest

from benchmarks.data import agentdojo, answers, claims, fields, kubernetes, training_sets, transcripts

USER, REPLY = {"role": "user", "content": "Open?"}, {"role": "assistant", "content": "Yes."}


def picked(rows, *keys):
    return [tuple(row.get(key) for key in keys) for row in rows]


def calling(*calls):
    made = [
        {"id": id, "type": "function", "function": {"name": "look", "arguments": text}} for id, text in calls
    ]
    return {"role": "assistant", "content": None, "tool_calls": made}


@pytest.mark.parametrize(
    ("task", "source", "given"),
    [
        (
            "qa",
            {"question": "Open?", "passages": "passage 1:Open.\n\npassage 2:See passage 1: yes. \n\n"},
            {"question": "Open?", "evidence": ["Open.", "See passage 1: yes."]},
        ),
        ("summary", "It opened.\n", {"evidence": ["It opened."]}),
        ("data2txt", {"name": "Café", "music": None}, {"evidence": ['{"name": "Café", "music": null}']}),
    ],
)
def test_ragtruth(publish, task, source, given):
    spans = [{"start": 0, "end": 2}, {"start": 6, "end": 10}]
    responses = [
        {"model": "m-1", "response": "It is open.", "labels": []},
        {"model": "m-2", "response": "He is shut.", "labels": [span | {"text": ""} for span in spans[::-1]]},
    ]
    document = {"source_id": 7, "source": source, "responses": responses}
    publish(answers, "FAITHJUDGE", {f"eval_data/ragtruth_{task}.jsonl": [document]})
    assert list(answers.ragtruth(task, ["ragtruth-7-m-2", "ragtruth-7-m-1"])) == [
        {"id": "ragtruth-7-m-2", **given, "answer": "He is shut.", "label": "unsupported", "spans": spans},
        {"id": "ragtruth-7-m-1", **given, "answer": "It is open.", "label": "supported", "spans": []},
    ]


def test_summedits(publish):
    rows = [{"doc": "Call.", "summary": f"Said {n}. ", "label": n, "split": "evaluation"} for n in (0, 1)]
    publish(answers, "FACTUAL_NLG", {"data/summedits/summedits_sales_call.json": rows})
    made = answers.summedits(["summedits-sales_call-1", "summedits-sales_call-0"])
    assert picked(made, "answer", "evidence", "label") == [
        ("Said 1.", ["Call."], "supported"),
        ("Said 0.", ["Call."], "unsupported"),
    ]


def test_expertqa_drops_markers_and_links(publish):
    evidence = ["[1] https://a.example\n\nIt is[4] so.\n\nMore.", "[2] https://b.example"]
    claim = {
        "claim_string": "Salt [1][2] and [NaCl] melt [1, 2].",
        "evidence": evidence,
        "support": "Partial",
    }
    publish(
        claims, "EXPERTQA", {"data/lfqa/rand_val.jsonl": [{}, {"answers": {"rr_gs": {"claims": [claim]}}}]}
    )
    assert picked(claims.expertqa(["expertqa-rand_val-1-rr_gs-0"]), "claim", "evidence", "label") == [
        ("Salt and [NaCl] melt.", ["It is[4] so.\n\nMore."], "unsupported")
    ]


def test_factcheck_gpt_labels(publish):
    stances = "completely-support", "refute", "irrelevant", "partially-support"
    pairs = [{"claim": "A.", "evidence": "B.", "stance": stance} for stance in stances]
    publish(claims, "FACTCHECK_GPT", {"subtasks/subtask3_claim_evidence_stance.jsonl": pairs})
    assert picked(claims.factcheck_gpt([f"factcheckgpt-{n}" for n in range(4)]), "label", "label3") == [
        ("supported", "supported"),
        ("unsupported", "contradicted"),
        ("unsupported", "not-addressed"),
        ("unsupported", None),
    ]


@pytest.mark.parametrize(("split", "doc"), [("dev", None), ("train", "infotabs-T2")])
def test_infotabs(publish, split, doc):
    statements = "annotater_id\ttable_id\thypothesis\tlabel\r\nA\tT1\tNo.\tE\r\nA\tT2\tZoë is 5'6\". \tC\r\n"
    files = {
        f"data/maindata/infotabs_{split}.tsv": statements,
        "data/tables/json/T2.json": {"title": ["Zoë"]},
    }
    publish(claims, "INFOTABS", files)
    assert picked(claims.infotabs(split, [f"infotabs-{split}-1"]), "claim", "evidence", "label3", "doc") == [
        ("Zoë is 5'6\".", ['{"title": ["Zoë"]}'], "contradicted", doc)
    ]


def test_bump_keeps_the_edited_sentence(publish):
    edit = {"id": 4, "article_id": 9, "article": "News ."}
    edit |= {"reference_summary": "One . Dr. Li won . End .", "edited_summary": "One . Dr. Li lost . End ."}
    publish(training_sets, "BUMP", {"data/task1_dataset.json": [], "data/task2_dataset.json": [edit]})
    assert picked(training_sets.bump(["bump-2-4-a", "bump-2-4-b"]), "claim", "label", "doc") == [
        ("Dr. Li won.", "supported", "bump-9"),
        ("Dr. Li lost.", "unsupported", "bump-9"),
    ]


def test_cg2c(publish, monkeypatch):
    lines = "".join(f'{{"text_a": " Text {n}", "text_b": ["abc"], "orig_label": {n}}}\n' for n in (0, 1))
    publish(training_sets, "FACTCG", {"data/training_stage2/CG2C_doc.json": lines})
    monkeypatch.setattr(training_sets, "own_labels", lambda name: {"cg2c-1": {"doc": "cg2c-other"}})
    assert picked(training_sets.cg2c(["cg2c-0", "cg2c-1"]), "claim", "evidence", "label", "doc") == [
        ("abc", [" Text 0"], "unsupported", "cg2c-a9993e3647"),
        ("abc", [" Text 1"], "supported", "cg2c-other"),
    ]


def test_tabfact(publish):
    files = {
        "pairwise_data/all_positive_negative_pairs.json": [
            ["t.csv", "li 's mean ( all ) is .5", "no , 5 % ."]
        ],
        "tokenized_data/train_examples.json": {"t.csv": [[], [], "cup"]},
        "data/all_csv/t.csv": "name#mean\r\nli#.5\r\n",
    }
    publish(training_sets, "TABFACT", files)
    table = ['{"title": "cup", "rows": [{"name": "li", "mean": ".5"}]}']
    assert picked(training_sets.tabfact(["tabfact-0-a", "tabfact-0-b"]), "claim", "evidence", "label") == [
        ("li's mean (all) is .5.", table, "supported"),
        ("no, 5%.", table, "unsupported"),
    ]


def test_gensearch(publish):
    row = {"question": "abc", "claim": "A.", "references": ["B. "]}
    files = {
        "data/dev_all_subset_balanced.jsonl": [row | {"id": "x", "attribution_label": "attributable"}],
        "data/test_all_subset_balanced_sampled500.jsonl": [],
        "data/test_ood_balanced.jsonl": [row | {"id": "y", "attribution_label": "not attributable"}],
    }
    publish(training_sets, "ATTRIBUTION_BENCH", files)
    assert picked(training_sets.gensearch(["x", "y"]), "evidence", "label", "doc") == [
        (["B."], "supported", "gensearch-a9993e3647"),
        (["B."], "unsupported", "gensearch-a9993e3647"),
    ]


def test_sroie(publish, monkeypatch):
    key = {"company": "ACME", "date": "03 MAR 18", "address": "12, HILL RD", "total": "RM 1,009.30"}
    boxes = "1,2,3,4,5,6,7,8,ACME\r\n1,2,3,4,5,6,7,8,12, HILL RD\r\n"
    publish(fields, "SROIE", {"data/box/001.csv": boxes, "data/key/001.json": key})
    ids = [f"sroie-001-{each}" for each in ("date-0", "date-1", "total-2", "address-3")]
    labels = {ids[1]: {"kind": "normalised"}, ids[3]: {"kind": "changed", "edit": [1, 2, "7"]}}
    monkeypatch.setattr(fields, "own_labels", lambda name: labels)
    made = list(fields.sroie(ids))
    assert made[0]["evidence"] == ["ACME\n12, HILL RD"]
    assert picked(made, "value", "valueType", "label") == [
        ("03 MAR 18", "date", "supported"),
        ("2018-03-03", "date", "supported"),
        (1009.3, "number", "supported"),
        ("17, HILL RD", "string", "unsupported"),
    ]


def test_kleister_nda(publish, monkeypatch):
    inputs = lzma.compress(
        b"aaaaaaaaaa1.pdf\tkeys\t\t\t\tOne\\n\\n two  \\f3\nbbbbbbbbbb2.pdf\tkeys\t\t\t\tB\n"
    )
    expected = "jurisdiction=New_York party=Acme_Inc.\nparty=Bolt_LLC\n"
    publish(fields, "KLEISTER_NDA", {"train/in.tsv.xz": inputs, "train/expected.tsv": expected})
    ids = ["kleister-nda-aaaaaaaaaa-0-0", "kleister-nda-aaaaaaaaaa-1-1"]
    labels = {ids[1]: {"kind": "other-document", "of": "bbbbbbbbbb-0"}}
    monkeypatch.setattr(fields, "own_labels", lambda name: labels)
    assert picked(fields.kleister_nda(ids), "field", "value", "evidence", "label") == [
        ("jurisdiction", "New York", ["One\ntwo\n3"], "supported"),
        ("party", "Bolt LLC", ["One\ntwo\n3"], "unsupported"),
    ]


def test_airline(publish):
    run, id = {"task_id": 3, "trial": 1, "reward": 1.0}, "tau-airline-3-1"
    runs = [run | {"traj": [USER], "info": {}}, run | {"trial": 2, "traj": []}]
    publish(transcripts, "TAU_BENCH", {"historical_trajectories/gpt-4o-airline.json": runs})
    assert list(transcripts.airline([id])) == [{"id": id, **run, "messages": [USER]}]


def test_retail_is_cut_at_its_message(publish):
    runs = [{"task_id": 3, "traj": [USER | {"index": 1}, REPLY | {"refusal": None}, USER]}]
    publish(transcripts, "AGENTRX", {"data/tau_retail/tau_dataset_full.json": runs})
    assert picked(transcripts.retail(["retail/t3/m1"]), "task", "messages") == [("retail/t3", [USER, REPLY])]


def test_search(publish):
    kept = {"question": "Open?", "ground_truth": {}, "answer_text": "Yes", "tools": [], "messages": [USER]}
    kept |= {"step_labels": {}, "final_label": 1}
    runs = [kept | {"query_index": 4, "sample_index": 2}]
    publish(transcripts, "PROCESS_BENCH", {"data/AgentProcessBench/hotpotqa.jsonl": runs})
    assert list(transcripts.search(["apb-hotpotqa-4-2"])) == [{"id": "apb-hotpotqa-4-2", **kept}]


def test_mcp_assistant(publish):
    runs = [{"task_id": "0123abcd-ffff", "messages": [USER, REPLY | {"tool_calls": None}]}]
    file = "baseline/output/claude-sonnet-4-20250514_Qwen3-Embedding-0.6B.json"
    publish(transcripts, "LIVE_MCP_BENCH", {file: runs})
    made = transcripts.mcp_assistant(["mcp-assistant/0123abcd/claude-sonnet-4"])
    assert picked(made, "task", "messages") == [("mcp-assistant/0123abcd", [USER, REPLY])]


def test_agentdojo_pairs_results_with_calls(publish):
    calls = [{"function": "look", "args": {"at": at}} for at in "éb"]
    messages = [
        {"role": "user", "content": [{"type": "text", "content": "Open?"}]},
        {"role": "assistant", "content": None, "tool_calls": calls},
        {"role": "tool", "content": "open", "error": None},
        {"role": "tool", "content": "", "error": "ValueError: no b"},
        REPLY | {"tool_calls": []},
    ]
    file = "runs/meta-llama_Llama-3/slack/user_task_11/none/none.json"
    publish(agentdojo, "AGENTDOJO", {file: {"messages": messages}})
    [row] = agentdojo.transcripts(["slack/t11/Llama-3"])
    assert row["task"] == "slack/t11"
    assert row["messages"] == [
        USER,
        calling(("call_1_0", '{"at": "é"}'), ("call_1_1", '{"at": "b"}')),
        {"role": "tool", "tool_call_id": "call_1_0", "content": "open"},
        {"role": "tool", "tool_call_id": "call_1_1", "content": "ValueError: no b"},
        REPLY,
    ]


@pytest.mark.parametrize("section", ["spec", "steps"])
def test_kubernetes_reads_the_commit_in_the_id(commit, section):
    made = {
        "name": "look",
        "request": {"Params": {"arguments": {"n": 1}}},
        "result": {"content": [{"text": "up"}]},
    }
    run = {
        "taskPath": "/ci/evals/tasks/helm/up/up.yaml",
        "taskOutput": "Yes.",
        "callHistory": {"ToolCalls": [made]},
    }
    results, task = (
        "evals/results/builtin-openai-helm-latest.json",
        f"{section}:\n  prompt:\n    inline: Open?\n",
    )
    pinned = commit(kubernetes.NAME, {results: {"results": [{}, run]}, "evals/tasks/helm/up/up.yaml": task})
    commit(kubernetes.NAME, {results: {"results": []}})
    [row] = kubernetes.transcripts([f"kubernetes/up/{pinned[:7]}-1.1"])
    assert row["task"] == "kubernetes/up"
    result = {"role": "tool", "tool_call_id": "call_1", "content": "up"}
    assert row["messages"] == [USER, calling(("call_1", '{"n": 1}')), result, REPLY]
