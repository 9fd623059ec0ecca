"""What training lowers: surprise at each claim's label, and at which of its words are at fault."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from sayso_verifiers.model.checkpoint import LABELS, PASSING
from sayso_verifiers.tuning.network import Network
from sayso_verifiers.tuning.passes import Pass, Tokens

_VERDICT, _EXACT_LABEL, _WORDS = 0.6, 0.4, 0.4


def loss_of(network: Network, one: Pass) -> Tensor:
    """Summed over the claims."""
    claims = one.claims
    logits, flaws = network.read(one.premise, [each.ids for each in claims], [each.marks for each in claims])
    chances = logits.log_softmax(-1)

    def surprise(allowed: list[list[bool]]) -> Tensor:
        return -chances.masked_fill(~torch.tensor(allowed, device=logits.device), -1e4).logsumexp(-1).sum()

    verdict = surprise([[(label in PASSING) == claim.passes for label in LABELS] for claim in claims])
    exact = surprise([[label in claim.labels for label in LABELS] for claim in claims])
    words = torch.stack(list(map(_word_loss, claims, flaws, one.faults))).sum()
    return _VERDICT * verdict + _EXACT_LABEL * exact + _WORDS * words


def _word_loss(claim: Tokens, flaws: Tensor, fault: list[int]) -> Tensor:
    """No word of a true claim is at fault. Some word of a false one is: one that its twin lacks, if known."""
    if claim.passes:
        return softplus(flaws.logsumexp(0))
    return softplus(-(flaws[fault] if fault else flaws).logsumexp(0))
