"""What is read once and used again must give what a fresh reading gives."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from sayso.gate.port import Claim, ClaimRequest, Evidence
from sayso_verifiers.reading.once import once
from sayso_verifiers.reading.sources import read_source
from sayso_verifiers.reading.words import read_words, stems
from sayso_verifiers.rules.analysis import analyse
from sayso_verifiers.values import UNSETTLED, Conventions


def test_ascii_text_has_the_same_words_beside_other_text():
    for text in map("".join, product("aZ7_'- .\n", repeat=4)):
        assert read_words(text) == read_words(text + " —")
        assert stems(text) == stems(text + " —")


def test_a_repeated_cell_takes_the_unit_of_its_own_key():
    result = Evidence("call_1", "invocation", '{"weight_kg": 12, "length_cm": 12, "count": 12}')
    assert [fact.quantity.unit for fact in read_source(result, UNSETTLED).facts] == ["kg", "cm", None]


def test_a_repeated_sentence_is_read_by_each_locale():
    note = Evidence("note", "document", "It is due on 03/04/2031.")
    read = [read_source(note, Conventions(day_first=each)).facts[0] for each in (True, False)]
    assert [fact.values[0].day for fact in read] == [3, 4]


def test_a_shared_heading_names_only_what_each_claim_cites():
    evidence = tuple(Evidence(name, "invocation", '{"order": "AB-1042"}') for name in ("first", "second"))
    for piece in evidence:
        claim = Claim("c1", "It has shipped.", (piece.id,))
        (mention, *_) = (
            analyse(claim, ClaimRequest(None, (claim,), evidence)).inquiry.about("AB-1042").mentions
        )
        assert {fact.source.id for fact in mention.facts} == {piece.id}


def test_threads_do_not_wait_for_each_other_and_all_get_one_result():
    both = threading.Barrier(2, timeout=10)

    class Slow:
        @once
        def result(self):
            both.wait()
            return object()

    slow = Slow()
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: slow.result, range(2))
    assert first is second is slow.result
