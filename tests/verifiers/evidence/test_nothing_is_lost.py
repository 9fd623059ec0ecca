import random
import re

import pytest

from sayso.gate import excerpts
from tests.verifiers.evidence.texts import library, text, whole


def words_and_numbers(written):
    return set(re.findall(r"[^\W_]+", written.casefold()))


@pytest.mark.parametrize("seed", range(4))
def test_a_text_that_is_read_and_written_whole_keeps_every_word_and_number(seed):
    chance = random.Random(seed)
    for _ in range(100):
        given = text(chance)
        assert words_and_numbers(given) <= words_and_numbers(whole(given)), given


@pytest.mark.parametrize("seed", range(2))
def test_every_line_and_value_has_a_quote_that_the_gate_accepts(seed):
    chance = random.Random(seed)
    for _ in range(60):
        read = library(given := text(chance))
        gate = excerpts.Source(read.evidence[0])
        for node in read.sources[0].content.walk():
            if node.has_text and node.value:
                quote = read.quote(node)
                assert quote and gate.holds(quote["excerpt"]), (node.value, given)
                if span := re.fullmatch(r"chars:(\d+)-(\d+)", quote.get("locator", "")):
                    there = given[int(span[1]) : int(span[2])]
                    assert words_and_numbers(quote["excerpt"]) <= words_and_numbers(there)
