"""Which model reads a claim, and what it is given."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import sayso
from sayso.compose import ComposeOptions
from sayso.compose.notices import NOTICES
from sayso.records import VerifierUnavailableError, run_support_verifier
from sayso.records.clock import places_to_wait
from sayso_verifiers.checks import run_checks
from sayso_verifiers.evidence.languages import is_foreign
from sayso_verifiers.local import LocalVerifier, labels, verifier
from sayso_verifiers.model import Judgement
from sayso_verifiers.model.marks import Mark
from sayso_verifiers.reading.pairs import pair_for
from tests.runs import call, case_of, run_of
from tests.verifiers.fields.inputs import field_input
from tests.verifiers.local.fake_model import FakeModel

ENTAILS = Judgement(1, 0)
ENGLISH = "The deposit is paid when you move in, and it is returned within a month."
GERMAN = "Die Kaution wird beim Einzug gezahlt und innerhalb eines Monats erstattet."
ASKED_IN_GERMAN = "Sie zahlen die Kaution erst, wenn Sie einziehen."
ASKED_IN_ENGLISH = "You pay the deposit only when you move in."


class Models:
    """Stands for `ModelChoice`. The second model's load waits for `may_load`."""

    def __init__(self):
        self.english, self.second, self.loads = FakeModel(ENTAILS), FakeModel(ENTAILS), 0
        self.is_loading, self.may_load = threading.Event(), threading.Event()
        self.may_load.set()

    def __call__(self, name=None, multilingual=False):
        load = self._load_second if multilingual else lambda: self.english
        return type("Choice", (), {"fingerprint": "fake", "name": "fake", "load": staticmethod(load)})

    def _load_second(self):
        self.loads += 1
        self.is_loading.set()
        self.may_load.wait(20)
        if self.second is None:
            raise VerifierUnavailableError("no network")
        return self.second


@pytest.fixture
def models(monkeypatch):
    monkeypatch.setattr(verifier, "ModelChoice", Models())
    return verifier.ModelChoice


def check(answer, evidence, local=None, **options):
    return sayso.check(run_of(answer, evidence), verifier=local or LocalVerifier(), **options)


@pytest.mark.parametrize(
    ("answer", "evidence", "is_second"),
    [
        (ASKED_IN_ENGLISH, ENGLISH, False),
        (ASKED_IN_ENGLISH, [("user", GERMAN), ENGLISH], False),
        (ASKED_IN_GERMAN, ENGLISH, True),
        (ASKED_IN_GERMAN, GERMAN, True),
        (ASKED_IN_ENGLISH, GERMAN, True),
        (f"Erledigt. {ASKED_IN_GERMAN}", ENGLISH, True),
        ("Amana hulipwa unapohamia kwenye nyumba hiyo.", ENGLISH, True),
    ],
)
def test_a_claim_goes_to_the_model_that_reads_both_it_and_its_evidence(models, answer, evidence, is_second):
    assert check(answer, evidence).verdict == "PASS"
    assert (bool(models.second.pairs), bool(models.english.pairs)) == (is_second, not is_second)
    assert models.loads == is_second


SHOP = {"city": "Leeds", "opens_at": "09:00", "closes_at": "22:00", "seats": 120, "set_menu": "$1,250"}
SHOP |= {"owner": "Ann Lee", "parking": "Mill Road", "rating": 4.5, "cuisine": "Duck", "wifi": True}
IN_CHINESE = call("get_shop", {"motto": "百年老店，欢迎各位新老顾客光临", **SHOP})
IN_RUSSIAN = call("get_shop", {"motto": "Добро пожаловать в наш замечательный ресторан", **SHOP})
DUTIES = [
    "pays for any damage that visitors cause",
    "tells the landlord about leaks without delay",
    "leaves the garden as it was found",
    "makes no loud noise after midnight",
    "returns every key on the last day",
]
TERMS = [f"The tenant keeps room {n} clean and {DUTIES[n % 5]}." for n in range(90)]
NOTES = [f"{n}: {GERMAN}" for n in range(18)]
HITS = [f"第{n}条：租户须保持房间整洁，并赔偿一切损坏。" for n in range(60)]


@pytest.mark.parametrize(
    ("answer", "evidence", "is_second"),
    [
        ("The shop has 120 seats. Let me know if you need more!", IN_CHINESE, False),
        ("The shop has 120 seats.", IN_RUSSIAN, False),
        ("Its motto welcomes old and new guests.", IN_CHINESE, True),
        ("The tenant keeps room 70 clean.", "\n".join([*HITS[:20], *TERMS]), False),
        (
            "The tenant keeps room 70 clean.",
            "\n".join([*NOTES, *TERMS]),
            False,
        ),
        ("The tenant keeps room 2 clean.", "\n".join([*HITS, *TERMS[:5]]), True),
        (
            "Order A-7 has shipped.",
            call("get_order", {"order": "A-7", "status": "订单已取消，款项将原路退回"}),
            True,
        ),
    ],
)
def test_a_stray_line_counts_only_if_the_claim_rests_on_it(models, answer, evidence, is_second):
    assert any(is_foreign(source.language) for source in case_of(answer, evidence).library.sources)
    check(answer, evidence)
    assert (models.loads, bool(models.english.pairs)) == (is_second, not is_second)


def test_a_stray_line_does_not_change_how_the_english_figures_beside_it_are_read():
    assert not case_of("The set menu is $1,250.", IN_RUSSIAN).unfound()
    assert case_of("The set menu is $1.25.", IN_RUSSIAN).unfound()


@pytest.mark.parametrize(("value", "is_second"), [(2520, False), (310, True)])
def test_a_letterhead_does_not_send_a_field_to_the_second_model(models, value, is_second):
    rows = "".join(f"Steel Bracket Type {kind}: 840\n" for kind in "ABCDEFG")
    invoice = f"北京华信精密机械制造有限公司\n运费：310\n{rows}Amount Due: 2,520"
    LocalVerifier().verify(field_input("amount_payable", value, invoice))
    assert (models.loads, bool(models.english.pairs)) == (is_second, not is_second)


def test_without_the_second_model_only_a_rule_passes_and_it_is_not_tried_for_every_check(models):
    models.second, local = None, LocalVerifier()
    [unchecked] = check(ASKED_IN_GERMAN, GERMAN, local).self_evaluation.unchecked
    assert (unchecked.reason, unchecked.detail) == ("error", "no network")
    assert check(GERMAN, GERMAN, local).verdict == "PASS"
    assert (models.loads, models.english.pairs) == (1, [])


def test_the_load_is_off_the_clock_and_holds_up_no_english_check(models):
    models.may_load.clear()
    local = LocalVerifier()
    check(GERMAN, GERMAN, "rules")  # Reading German for the first time is on the clock.
    with ThreadPoolExecutor() as pool:
        german = pool.submit(check, ASKED_IN_GERMAN, GERMAN, local, timeout_ms=400)
        assert models.is_loading.wait(20)
        assert check(ASKED_IN_ENGLISH, ENGLISH, local).verdict == "PASS"
        with pytest.raises(TimeoutError):
            german.result(0.6)
        models.may_load.set()
        assert german.result().verdict == "PASS"


def test_a_server_with_no_place_left_to_wait_abstains_and_the_load_goes_on(models):
    models.may_load.clear()
    local = LocalVerifier()
    with ThreadPoolExecutor(initializer=places_to_wait.set, initargs=[threading.Semaphore(0)]) as pool:
        [unchecked] = pool.submit(check, ASKED_IN_GERMAN, GERMAN, local).result().self_evaluation.unchecked
    assert "still being loaded" in unchecked.detail
    models.may_load.set()
    assert (check(ASKED_IN_GERMAN, GERMAN, local).verdict, models.loads) == ("PASS", 1)


def test_a_calibration_can_raise_the_second_threshold_and_not_lower_it(models, tmp_path):
    def threshold_with(calibrated):
        identity = {"id": "local", "version": LocalVerifier().version, "method": "model"}
        stored = {"kind": "sayso.calibration", "schema_version": 1, "verifier": identity}
        (tmp_path / "file").write_text(json.dumps(stored | {"threshold": calibrated}))
        return LocalVerifier(calibration=tmp_path / "file").multilingual_judge().threshold

    assert (threshold_with(0.01), threshold_with(0.99)) == (labels.MULTILINGUAL_THRESHOLD, 0.99)


def test_notices_are_in_the_answers_language_unless_they_are_given(models):
    models.second.judgement = Judgement(0, 1)
    assert check(ASKED_IN_GERMAN, ENGLISH).answer == NOTICES["de"].unverified_notice
    assert check(ASKED_IN_GERMAN, ENGLISH, compose=ComposeOptions(unverified_notice="?")).answer == "?"
    in_english = check(ASKED_IN_GERMAN, ENGLISH, compose=ComposeOptions(language="en"))
    assert in_english.answer == ComposeOptions().unverified_notice


def test_a_question_may_repeat_a_figure_in_its_own_spelling_and_not_bring_one(models):
    models.second.judgement, bill = Judgement(0, 0, remark=1), call("get_bill", {"id": 7, "total": 1245.9})
    assert check("¿Quiere que le devolvamos los 1.245,90 € ahora?", bill).verdict == "PASS"
    assert check("¿Quiere que le devolvamos los 1.254,90 € ahora?", bill).verdict == "LOW_CONFID"


@pytest.mark.parametrize(
    ("figure", "total", "is_known"),
    [
        ("50,00", 50, True),
        ("1,2 millones de", 1_200_000, True),
        ("0,00", 0, True),
        ("500", 50, False),
        ("5.000", 50, False),
        ("12.459", 1245.9, False),
        ("124,59", 1245.9, False),
    ],
)
def test_the_same_digits_at_another_size_are_another_figure(figure, total, is_known):
    asked = case_of(f"¿Quiere que le devolvamos los {figure} € ahora?", call("get_bill", {"total": total}))
    assert asked.claim.may_need_no_evidence is is_known


INVOICES = [
    "Rechnungsdatum: 04.09.2031\nGesamtbetrag: 2.520 €\nBitte überweisen Sie den Betrag sofort.",
    "請求書\n発行日：令和13年9月4日\nご請求金額：２，５２０円\n下記の口座にお振り込みください。",
]


@pytest.mark.parametrize("invoice", INVOICES)
@pytest.mark.parametrize(
    ("name", "value", "other"), [("invoice_date", "2031-09-04", "2031-04-09"), ("total", 2520, 2.52)]
)
def test_a_field_is_read_in_its_sources_language(models, invoice, name, value, other):
    results = [LocalVerifier().verify(field_input(name, each, invoice))["result"] for each in (value, other)]
    assert (results, models.english.pairs) == (["supported", "not-addressed"], [])


def test_a_field_whose_model_cannot_be_had_is_an_abstention(models):
    models.second = None
    record = run_support_verifier(LocalVerifier(), field_input("total", 2520, INVOICES[0]))
    assert (record.result, models.english.pairs) == ("abstain", [])


def marks(claim, evidence):
    case = case_of(claim, evidence)
    return set(pair_for(case, run_checks(case)).marks)


def test_across_languages_only_values_and_names_are_missed():
    trip = call("get_trip", {"destination": "Nantes", "date": "2031-06-12", "time": "18:45"})
    assert marks("Votre train pour Nantes part le 12 juin à 18 h 45.", trip) == {
        Mark.PLAIN,
        Mark.SHOWN,
        Mark.VALUE_SHOWN,
    }
    assert Mark.ABSENT in marks("Votre train pour Rennes part ce soir.", trip)
    assert marks("列车于6月12日下午6点45分出发。", trip) == {Mark.PLAIN, Mark.VALUE_SHOWN}
    assert marks("列车于6月21日出发。", trip) == {Mark.PLAIN, Mark.VALUE_ABSENT}


@pytest.mark.parametrize(
    ("claim", "evidence", "is_alarm"),
    [
        ("Das Paket wiegt laut Waage 3.125 kg.", call("weigh", '{"kg": 3.125}'), False),
        ("Das Paket wiegt laut Waage 3,125 kg.", call("weigh", '{"kg": 3.125}'), False),
        ("Das Paket wiegt laut Waage 1,250 kg.", call("weigh", {"kg": 1250}), True),
        ("Le trajet dure en tout 8 h 30 sans les pauses.", call("route", {"duration_minutes": 510}), False),
        ("The deposit is EUR 2,520.", "Bei Einzug ist eine Sicherheit von 2.520 Euro zu hinterlegen.", False),
        ("Your order number is A-104321.", "ご注文番号はA-104321です。明日の午前中にお届けします。", False),
    ],
)
def test_a_spelling_raises_no_alarm(claim, evidence, is_alarm):
    assert any(working.is_against for _, working in run_checks(case_of(claim, evidence))) is is_alarm


@pytest.mark.parametrize(
    ("answer", "evidence"),
    [
        ("El envío es gratis desde 60 €.", "El envío es gratis desde 50 €."),
        ("El paquete pesa en total 1,250 kg.", "El paquete pesa en total 1.250 kg."),
        ("Der Stuhl ist rot. Er kostet bei uns 50 €.", "Der Tisch ist blau. Er kostet bei uns 50 €."),
    ],
)
def test_rules_leaves_open_what_takes_the_language_to_decide(answer, evidence):
    assert check(answer, evidence, "rules").self_evaluation.claim_checks == ()
