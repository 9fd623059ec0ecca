"""Walks the pages in Chromium, against `sayso serve`. They share one browser, since starting one is slow."""

import csv
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import sayso
from sayso.cli.html import html_file
from sayso.formats import read_runs
from sayso.gate import Report
from sayso.store import Store
from tests.page.markup import (
    LONG,
    MALFORMED,
    OLD_REPORT,
    PROSE,
    STRUCTURED,
    Overlap,
    Quoting,
    field_row,
    marked,
)
from tests.server.process import serving
from tests.store.samples import Literal

TOKEN = "a-token-of-some-length"
TEXT_WITHOUT_CHIPS = """() => {
    const main = document.querySelector("main").cloneNode(true);
    main.querySelectorAll(".chip").forEach((chip) => chip.remove());
    return main.textContent.replaceAll("\\u2060", "");
}"""
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
SIZES = [{"width": 1280, "height": 800}, {"width": 390, "height": 720}]
ROOT = Path(__file__).parents[2]
# In the window, and not under anything else.
IS_SEEN = """(element) => {
    const [box] = element.getClientRects();
    if (!box) return false;
    const points = [[box.left + 2, box.top + 2], [box.left + Math.min(box.width - 2, 40), box.bottom - 2]];
    return points.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
}"""
# Chooses each claim, by J or by a tap, and returns those that are then not seen with their evidence.
UNSEEN_CLAIMS = f"""() => {{
    const isSeen = {IS_SEEN}, unseen = [], claims = [...document.querySelectorAll(".claim")];
    for (const claim of [...claims, ...claims.map(() => null)]) {{
        const text = claim && document.querySelector(`.span[data-choose="${{claim.dataset.choice}}"]`);
        if (text) text.click();
        else document.body.dispatchEvent(new KeyboardEvent("keydown", {{key: "j", bubbles: true}}));
        const card = document.querySelector(".claim.chosen"), place = card.querySelector("[data-source]");
        const mark = place && marksOf(document, place)[0], sentence = document.querySelector(".span.chosen");
        const hasEvidence = place ? isSeen(mark) : !document.querySelector(".source[open]");
        const hasClaim = isSeen(card.querySelector("h2 span")) && (!sentence || isSeen(sentence));
        if (!hasEvidence || !hasClaim) unseen.push([card.id, hasEvidence, hasClaim]);
    }}
    return unseen;
}}"""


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


def stored_fields(site, *arguments, **options):
    return site.store.add_proposals(sayso.verify_fields(*arguments, verifiers=[Literal()], **options).rows)


def decisions(site, key):
    return [(each.action, each.candidate_id, each.value) for each in site.store.field(key).field.decisions]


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
    page.get_by_role("link", name="Transcript").click()
    page.get_by_label("Transcript").fill(marked("pasted"))
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_role("alert")).to_contain_text("choose Plain text")
    expect(page.get_by_label("Transcript")).to_have_value(marked("pasted"))

    page.get_by_label("Transcript").fill(json.dumps(PROSE))
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_label("Verdict")).to_contain_text("None of the answer may be shown")
    assert_only_text(page, "run", "question", "system", "label", "tool", "detail", "verifier", "dropped")
    claim, mark = page.locator(".claim:visible"), page.locator("mark.chosen:visible")
    expect(claim).to_contain_text("It weighs 4 kg.")
    expect(mark).to_have_text(marked("seen"))

    page.locator(".said").get_by_text("It is at Leeds.").click()
    expect(claim).to_contain_text("The evidence says so")
    expect(mark).to_have_text("Leeds")
    press(page, "j", "j")
    expect(claim).to_contain_text("The verifier gave no answer")
    expect(mark).to_have_count(0)


def test_every_kind_of_report_opens_from_the_list_on_a_phone(site, visitor):
    page = signed_in(visitor(**PHONE), site.url)
    assert_only_text(page, "question", "first", "old")
    for preview, shown in (("first", ["second", "third"]), ("fact", ["why", "note", "stage", "answer"])):
        page.locator(".rows a", has_text=marked(preview)).click()
        page.wait_for_url("**/answers/*")
        assert_only_text(page, preview, *shown)
        page.go_back()

    page.get_by_role("link", name="Partly withheld 2").click()
    page.get_by_label("Id contains").fill(marked("run"))
    press(page, "Enter", leaves=True)
    expect(page.get_by_label("Id contains")).to_have_value(marked("run"))
    page.go_back()
    expect(page.get_by_label("Id contains")).to_have_value("")
    page.go_forward()
    assert page.locator(".rows .badge").bounding_box()["height"] < 30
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


def test_only_what_the_person_chose_is_saved(site, visitor):
    rows = list(map(json.loads, (ROOT / "examples/fields/lease.jsonl").read_text("utf-8").splitlines()))
    _, rent, start, agent = stored_fields(site, rows)
    page = signed_in(visitor(), f"{site.url}/fields/{rent}")
    other = page.context.new_page()
    other.goto(page.url)
    page.get_by_label("Your name").fill("first")
    press(page, "Escape", "2", "e", *"2400", "Enter", leaves=True)

    page.go_back()
    page.get_by_role("radio", name="1150").click()
    press(page, "Enter")
    expect(page.get_by_label("Edited value")).to_be_hidden()
    assert decisions(site, rent) == [("edit", "rent-b", 2400)]

    other.get_by_label("Your name").fill("second")
    press(other, "Escape", "1", "e", *"1175", "Enter", leaves=True)
    expect(other.get_by_role("alert")).to_contain_text("first decided this field")
    other.get_by_role("radio", name="2400").click()
    other.get_by_role("radio", name="1150").click()
    expect(other.get_by_label("Edited value")).to_be_visible()
    expect(other.get_by_label("Edited value")).to_have_value("1175")
    press(other, "Enter", leaves=True)
    assert decisions(site, rent)[1:] == [("edit", "rent-a", 1175)]

    press(other, "e", *"2031-02-31", "Enter", leaves=True)
    expect(other.get_by_role("alert")).to_contain_text("no day 2031-02-31")
    other.get_by_label("Edited value").fill("2031-02-28")
    press(other, "Escape", "Enter", leaves=True)
    other.locator(".choices").get_by_text("Edit").click()
    press(other, *"Acme Ltd", "Enter", leaves=True)
    assert decisions(site, start) + decisions(site, agent) == [
        ("edit", "start", "2031-02-28"),
        ("edit", "agent", "Acme Ltd"),
    ]


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_twelve_fields_take_thirteen_keys_and_each_is_seen_with_its_highlight(site, visitor, size):
    name = marked(f"invoice {size['width']}")
    values = {
        marked("vendor"): {"name": marked("shop")},
        "items": [{"sku": f"K{n}", "qty": 70 + n} for n in range(5)],
        "total": 99,
    }
    lines = [marked("shop"), *(f"K{n}{' ' * 90}{70 + n}" for n in range(5)), "Total   99"]
    keys = stored_fields(site, values, ("\n" * 30).join(lines), document=name)
    page = signed_in(visitor(viewport=size), f"{site.url}/documents/{site.store.field(keys[0]).document_key}")
    assert_only_text(page, "vendor", "shop")
    expect(page.locator("input:checked")).to_have_count(0)
    expect(page.locator("table.items th[scope=col]")).to_have_text(["sku", "qty"])
    page.get_by_label("Your name").fill("accounts")
    press(page, "Escape", "k")
    for _ in keys:
        assert all(
            page.locator(each).first.evaluate(IS_SEEN) for each in ("mark.chosen", ".field.chosen input")
        )
        press(page, "Space")
    assert not any(decisions(site, key) for key in keys)
    press(page, "Enter", leaves=True)
    assert [site.store.field(key).field.decision.by for key in keys] == ["accounts"] * 12
    assert {"document": name, "values": values}.items() <= [*site.store.document_rows()][-1].to_dict().items()


def test_each_field_of_a_document_gets_its_own_decision_and_the_export_shows_them(site, visitor):
    given = [("a", 1), ("a", 2), ("b", 3), ("c", 4), ("d", 5), ("e", 6)]
    keys = stored_fields(
        site, [{"subject": "mixed", "field": name, "value": value} for name, value in given], "1 2 3"
    )
    page = signed_in(visitor(), f"{site.url}/documents/{site.store.field(keys[0]).document_key}")
    page.get_by_label("Your name").fill("accounts")
    press(
        page,
        "Escape",
        "Space",
        "j",
        "e",
        *"30",
        "Enter",
        "Space",
        "k",
        "r",
        "Enter",
        "c",
        *"a tear",
        "Enter",
        "Enter",
    )
    expect(page.locator(".panel:visible h2")).to_contain_text("Values differ")
    press(page, "2", "Enter", leaves=True)
    expect(page.get_by_text("4 of 5 fields decided")).to_be_visible()
    page.get_by_role("link", name="← Documents").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    *_, row = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row[name] for name in ("document", *"abcde")] == [
        "mixed",
        "2",
        "30",
        "[rejected]",
        "[could not confirm]",
        "[undecided]",
    ]


def test_leaving_a_document_with_unsaved_ticks_asks_first(site, visitor):
    [key] = stored_fields(site, {"total": 7}, "Total 7", document="unsaved")
    page = signed_in(visitor(), f"{site.url}/documents/{site.store.field(key).document_key}")
    page.locator(".field input[type=checkbox]").check()
    with page.expect_event("dialog") as asked:
        page.get_by_role("link", name="← Documents").click(no_wait_after=True)
    assert asked.value.type == "beforeunload"
    expect(page.locator(".field input[type=checkbox]")).to_be_checked()
    visitor.trouble.remove(asked.value.message)


def test_try_it_takes_prose_and_files(site, visitor):
    page = signed_in(visitor(), f"{site.url}/try")
    page.get_by_label("Answer", exact=True).fill("It is at Leeds.")
    picker = page.locator(".evidence [type=file]")
    picker.set_input_files({"name": "scan.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7"})
    expect(page.get_by_role("alert")).to_contain_text("scan.pdf: the PDF cannot be read")
    picker.set_input_files(
        {"name": "note.txt", "mimeType": "text/plain", "buffer": "Seen at Leeds, café.".encode("utf-16")}
    )
    expect(page.get_by_label("Evidence")).to_have_value("Seen at Leeds, café.")
    page.get_by_label("Question").fill("Where is it?")
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Where is it?")
    expect(page.locator("mark.chosen")).to_have_text("Leeds")


@pytest.mark.parametrize("name", [None, "transcripts-tau-airline", "transcripts-kubernetes"])
def test_a_claim_and_its_evidence_are_seen_together_in_plain_words(site, visitor, name):
    row = LONG
    if name:
        if not (path := ROOT.parent / "shared" / "data" / f"{name}.jsonl").exists():
            pytest.skip("the shared data is absent")
        with path.open(encoding="utf-8") as rows:
            row = json.loads(next(rows))
    run = max(read_runs(row, turns="all" if name else "last"), key=lambda each: len(each.output or ""))
    key = site.store.add_report(sayso.check(run, verifier=Overlap()), run)
    page = signed_in(visitor(), f"{site.url}/answers/{key}")
    for size in SIZES:
        page.set_viewport_size(size)
        page.evaluate("scrollTo(0, 0)")
        assert page.locator(".outcome code").evaluate(IS_SEEN)
        assert page.locator(".verdict .safe").count() == 1 and page.locator(".claim").count() > 2
        assert page.evaluate(UNSEEN_CLAIMS) == []
    if not name:
        text = page.locator("main").inner_text()
        assert "track (call 1) has it" in text
        assert [
            each for each in ("call_Qyv", "chars:", "at best", "allowed:", "deterministic") if each in text
        ] == []
