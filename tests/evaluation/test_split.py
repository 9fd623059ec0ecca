from sayso.evaluation import document_key, in_fit_half


def test_rows_of_one_task_or_doc_stay_together_whatever_their_evidence():
    for key in ("task", "doc"):
        halves = [{in_fit_half({key: f"t{n}", "evidence": [str(m)]}) for m in range(8)} for n in range(20)]
        assert ({len(each) for each in halves}, set.union(*halves)) == ({1}, {True, False})


def test_the_task_comes_first_and_a_blank_one_does_not_count():
    assert document_key({"task": "a", "doc": "b"}) == '{"task": "a"}'
    assert document_key({"task": " ", "doc": None, "evidence": ["x"]}) == '["x"]'
