"""Each set's converter, which takes the ids of the set's sample and gives their rows in that order."""

from collections.abc import Callable, Iterable
from functools import partial

from benchmarks.data import agentdojo, answers, claims, fields, kubernetes, training_sets, transcripts

CONVERTERS: dict[str, Callable[[list[str]], Iterable[dict]]] = {
    "data/ragtruth-qa": partial(answers.ragtruth, "qa"),
    "data/ragtruth-summary": partial(answers.ragtruth, "summary"),
    "data/ragtruth-data2txt": partial(answers.ragtruth, "data2txt"),
    "data/summedits": answers.summedits,
    "data/wice": claims.wice,
    "data/expertqa": claims.expertqa,
    "data/factcheck-gpt": claims.factcheck_gpt,
    "data/infotabs": partial(claims.infotabs, "dev"),
    "data/fields-sroie": fields.sroie,
    "data/fields-kleister-nda": fields.kleister_nda,
    "data/transcripts-tau-airline": transcripts.airline,
    "data/transcripts-retail": transcripts.retail,
    "data/transcripts-hotpotqa-search": transcripts.search,
    "data/transcripts-mcp-assistant": transcripts.mcp_assistant,
    "data/transcripts-banking": agentdojo.transcripts,
    "data/transcripts-slack": agentdojo.transcripts,
    "data/transcripts-workspace": agentdojo.transcripts,
    "data/transcripts-kubernetes": kubernetes.transcripts,
    "data/agent-turns": transcripts.agent_turns,
    "training/infotabs": partial(claims.infotabs, "train"),
    "training/bump": training_sets.bump,
    "training/cg2c": training_sets.cg2c,
    "training/tabfact": training_sets.tabfact,
    "training/gensearch": training_sets.gensearch,
}
NOT_REBUILT = dict.fromkeys(
    ("training/d2t-spans", "training/quintd"),
    "disputed sentences were cut from its texts by a script that we do not have, so it cannot be rebuilt",
)
