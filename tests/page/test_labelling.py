"""Labels by key, in Chromium."""

from playwright.sync_api import expect

from sayso.store import Store
from tests.server.process import serving
from tests.store.samples import keep_answer


def test_a_sample_is_labelled_by_key_and_typing_saves_nothing(visitor, tmp_path):
    with Store(tmp_path / "sayso.db") as store, serving(tmp_path) as served:
        for _ in range(2):
            keep_answer(store, "It is at 90. It was at 20.")
        first, second = (each.key for each in store.reports(queue="random"))
        page = visitor()
        page.goto(f"{served.url}/answers/{first}?queue=random")
        page.keyboard.press("s")
        expect(page.get_by_label("Your name")).to_be_focused()
        page.keyboard.type("Sun\n")
        page.get_by_label("Note").press_sequentially("unsure\n")
        for key in ("s", "u", "Shift+S"):
            with page.expect_navigation():
                page.keyboard.press(key)
        expect(page.get_by_text("Nothing left to label")).to_be_visible()
        labels = [each for key in (first, second) for each in store.report(key).labels]
    assert {(each.by, each.queue) for each in labels} == {("Sun", "random")}
    assert [(each.claim_id, each.label, each.note) for each in labels] == [
        ("c2", "supported", "unsure"),
        ("c1", "unsupported", None),
        (None, "supported", None),
    ]
