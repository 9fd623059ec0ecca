from typing import get_args

import numpy as np

from sayso.gate.port import Claim, ClaimRequest, Evidence
from sayso_verifiers.local.case import Case
from sayso_verifiers.local.combiner import Combiner, Setting, load_combiner
from sayso_verifiers.local.signals import with_judgements
from sayso_verifiers.model import Judgement
from sayso_verifiers.rules.analysis import analyse
from scripts.combiner.examples import Example
from scripts.combiner.fitting import AGAINST, FOR, Table


def example(entailment, faulty):
    claim = Claim("c", "The landlord must repair the boiler.", ("1",))
    evidence = Evidence("1", "document", "The landlord is responsible for boiler repairs.")
    case = Case(analyse(claim, ClaimRequest(None, (claim,), (evidence,))))
    case.readings.append((case.premises[0], Judgement(entailment, 1 - entailment, 0.0)))
    return Example("cases", {}, faulty, [case], [False])


def test_the_stored_weights_decide_as_the_fit_did():
    examples = [example(share, faulty=share < 0.5) for share in (0.15, 0.2, 0.3, 0.7, 0.8, 0.9)]
    table = Table(examples)
    combiner = Combiner(table.as_stored(table.fit(np.ones(len(examples), bool))), "")
    for item in examples:
        (case,) = item.cases
        log_odds = combiner.log_odds(case.setting, with_judgements(case.signals, case.judgements))
        assert (log_odds < 0) == item.faulty


def test_each_shipped_weight_counts_in_the_direction_that_its_signal_means():
    weights = load_combiner().weights
    assert set(weights) == set(get_args(Setting))
    for setting in weights.values():
        assert all(setting.get(name, 0) >= 0 for name in FOR.split())
        assert all(setting.get(name, 0) <= 0 for name in AGAINST.split())
