"""Walks both views in Chromium, against `sayso serve`."""

import csv
import json

import pytest
from playwright.sync_api import expect

import sayso
from sayso.cli.html import html_file
from sayso.formats import read_runs
from sayso.gate import Report
from sayso.store import Store
from tests.page.markup import MALFORMED, OLD_REPORT, PROSE, STRUCTURED, Quoting, field_row, marked
from tests.server.process import serving

TOKEN = "a-token-of-some-length"
TEXT_WITHOUT_CHIPS = """() => {
    const main = document.querySelector("main").cloneNode(true);
    main.querySelectorAll(".chip").forEach((chip) => chip.remove());
    return main.textContent.replaceAll("\\u2060", "");
}"""
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}


def checked(row):
    [run] = read_runs(row)
    return sayso.check(run, verifier=Quoting()), run


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with (
        Store(folder / "sayso.db") as store,
        serving(folder, verifier="tests.page.markup:Quoting", SAYSO_TOKEN=TOKEN) as served,
    ):
        store.add_reports(map(checked, (STRUCTURED, MALFORMED)))
        store.import_lines([OLD_REPORT])
        rows = [field_row("name", marked("one")), field_row("name", marked("two"))]
        rows += [field_row(name, 40) for name in ("total", "tax", "tip")]
        served.store = store
        served.keys = store.add_proposals(sayso.verify_fields(rows, verifiers=[Quoting()]).rows)[1:]
        yield served


def signed_in(page, address):
    page.goto(address)
    page.get_by_label("token").fill(TOKEN)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page


def assert_only_text(page, *names):
    """Each string is there whole, as text. None made an element or pushed the page wider than the window."""
    text = page.evaluate(TEXT_WITHOUT_CHIPS)
    assert [name for name in names if marked(name) not in text] == []
    assert page.locator("body script, img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def press(page, *keys, leaves=False):
    for key in keys[:-1]:
        page.keyboard.press(key)
    if not leaves:
        return page.keyboard.press(keys[-1])
    with page.expect_navigation():
        return page.keyboard.press(keys[-1])


def test_the_watch_notices_markup_that_gets_into_a_page(site, visitor):
    page = signed_in(visitor(), f"{site.url}/try")
    with page.expect_console_message(lambda said: said.text == "script-src-attr"):
        page.evaluate("text => document.body.insertAdjacentHTML('beforeend', text)", marked("x"))
    with pytest.raises(AssertionError):
        assert_only_text(page)
    page.close()
    assert visitor.trouble
    visitor.trouble.clear()


def test_a_pasted_answer_shows_each_claim_with_its_evidence(site, visitor):
    page = signed_in(visitor(), f"{site.url}/try")
    page.get_by_label("Transcript").fill(marked("pasted"))
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_role("alert")).to_contain_text("not valid JSON")
    expect(page.get_by_label("Transcript")).to_have_value(marked("pasted"))

    page.get_by_label("Transcript").fill(json.dumps(PROSE))
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_label("Verdict")).to_contain_text("The evidence contradicts a claim")
    assert_only_text(
        page, "run", "question", "system", "label", "tool", "call", "detail", "verifier", "dropped"
    )
    claim, mark = page.locator(".claim:visible"), page.locator("mark.chosen:visible")
    expect(claim).to_contain_text("It weighs 4 kg.")
    expect(mark).to_have_text(marked("seen"))

    page.locator(".said").get_by_text("It is at Leeds.").click()
    expect(claim).to_contain_text("Direct observation")
    expect(mark).to_have_text("Leeds")
    press(page, "j", "j")
    expect(claim).to_contain_text("Unchecked (empty)")
    expect(mark).to_have_count(0)


def test_every_kind_of_report_opens_from_the_list_on_a_phone(site, visitor):
    page = signed_in(visitor(**PHONE), site.url)
    assert_only_text(page, "question", "first", "old")
    for preview, shown in (("first", ["second", "third"]), ("fact", ["why", "note", "stage", "answer"])):
        page.locator(".rows a", has_text=marked(preview)).click()
        page.wait_for_url("**/answers/*")
        assert_only_text(page, preview, *shown)
        page.go_back()

    page.get_by_role("link", name="LOW_CONFID 2").click()
    page.get_by_label("Id contains").fill(marked("run"))
    press(page, "Enter", leaves=True)
    expect(page.get_by_label("Id contains")).to_have_value(marked("run"))
    page.locator(".rows a").click()
    expect(page.locator(".said")).to_contain_text("No claim could be read")
    assert_only_text(page, "output")


def test_a_reviewer_makes_each_decision_by_keyboard_and_a_second_is_told(site, visitor):
    page = signed_in(visitor(), f"{site.url}/fields?status=pending")
    assert_only_text(page, "name", "subject", "one", "two")
    page.locator(".rows a").first.click()
    page.wait_for_url("**/fields/*")
    late = signed_in(visitor(**PHONE), page.url)
    assert_only_text(page, "name", "two", "source", "page", "place", "confidence", "version")
    expect(page.locator("input:checked")).to_have_count(0)
    expect(page.locator("mark")).to_have_text(marked("one"))
    assert "731942" not in page.content()

    press(page, "2", "e")
    expect(page.get_by_label("Edited value")).to_have_value(marked("two"))
    page.keyboard.insert_text("=" + marked("edited"))
    press(page, "Enter")
    expect(page.get_by_label("Your name")).to_be_focused()
    page.keyboard.insert_text(marked("reviewer"))
    press(page, "Enter", leaves=True)
    expect(page.get_by_role("status")).to_contain_text("accepted")
    press(page, "j", leaves=True)
    press(page, "k", leaves=True)
    press(page, "a", "Enter", leaves=True)
    press(page, "r", "Enter", leaves=True)
    press(page, "c", "Enter")
    page.keyboard.insert_text(marked("reason"))
    press(page, "Enter", leaves=True)
    expect(page.get_by_text("No field matches")).to_be_visible()

    late.get_by_label("Reject").check()
    late.get_by_label("Your name").fill("second")
    press(late, "Enter", leaves=True)
    expect(late.get_by_role("alert")).to_contain_text(f"was not saved. {marked('reviewer')} decided")
    assert_only_text(late, "reviewer", "edited")
    late.goto(f"{site.url}/fields/{site.keys[-1]}")
    assert_only_text(late, "reason")

    made = [site.store.field(key).field.decisions for key in site.keys]
    assert [(each.action, each.by) for [each] in made] == [
        (action, marked("reviewer")) for action in ("edit", "accept", "reject", "could_not_confirm")
    ]
    assert made[0][0].candidate_id == marked(f"name {marked('two')}")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["value"] for row in rows] == ["'=" + marked("edited"), "40", "", ""]


def test_the_file_works_alone_and_keeps_its_reports_apart(visitor, tmp_path):
    with html_file(tmp_path / "out.html") as out:
        out.add_report(*checked(PROSE))
        out.add_report(*checked(STRUCTURED))
        out.add_report(Report.from_dict(OLD_REPORT), None)
    page, requests = visitor(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "out.html").as_uri())
    assert_only_text(page, "run", "label", "first", "fact")
    expect(page.get_by_role("navigation")).to_contain_text("3 answers")
    page.locator("#r2 .said").get_by_text(marked("first")).click()
    expect(page.locator("#r2 mark.chosen")).to_have_text("Leeds")
    expect(page.locator("#r1 mark.chosen")).to_have_text(marked("seen"))
    assert requests == [page.url]
