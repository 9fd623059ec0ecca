"""Names the keys that no reader takes and that could hold an answer or evidence."""

from collections.abc import Iterator, Mapping

from sayso.formats.events import Unread
from sayso.formats.nodes import Node
from sayso.gate.gatekeeper import shorten


def _plain(key: object) -> str:
    return str(key).replace("_", "").lower()


def key_set(names: str) -> frozenset[str]:
    """The keys in `names`, in a form that matches snake_case and camelCase alike."""
    return frozenset(map(_plain, names.split()))


# What may stand in any row: Sayso's options, the labels of `sayso eval`, gold data and a user's own notes.
OF_ANY_ROW = key_set(
    "id structured verifier verifier_output executor_output metadata meta tags "
    "label labels expect kind note span spans task doc domain report verdict original_answer self_evaluation "
    "claim_checks facts_checked verifications "
    "ground_truth ground_truths reference reference_contexts expected_output expected_tools target"
)


def unread_keys(node: Node, known: frozenset[str], *, place: str = "") -> Iterator[Unread]:
    """Yield each key that is not `known` and holds words or data. An id, a number or a flag is neither."""
    for key, value in node.members.items():
        if _plain(key) not in known and _holds_something(value):
            yield Unread(shorten(f"{place}{key}"))


def _holds_something(value: object) -> bool:
    if isinstance(value, str):
        return (" " in value.strip() or not value.isascii()) and any(map(str.isalpha, value))
    if isinstance(value, Mapping):
        return any(value.values())
    return isinstance(value, list | tuple) and any(value)
