import sayso
from tests.examples import ROOT, blocks
from tests.gate.scripted import Scripted

DOCS = "\n".join(page.read_text("utf-8") for page in ROOT.glob("docs/**/*.md"))


def test_the_digest_recipe_holds_for_prose_too():
    run = {"question": "When?", "answer": "## Hours\n\n- Café opens at 9", "evidence": list("abcdefghijk")}
    [recipe] = [block for block in blocks(DOCS, "python") if "support-verification-input" in block]
    exec(recipe, {"run": run, "report": (report := sayso.check(run, verifier=Scripted()))})
    assert len(report.verifications[0]["evidenceIds"]) == 12
