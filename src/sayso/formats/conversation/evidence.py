"""Turns what an agent saw into evidence, and a provider's citations into references to it."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sayso.formats.conversation.notes import no_result_notes
from sayso.formats.events import Cited, Event, Handover, Message, Passage, ToolCall, ToolResult
from sayso.formats.prompts.echoes import without_prompt
from sayso.gate.port import Evidence
from sayso.gate.run import CitedSpan, arrange_evidence
from sayso.text.signals import signals_failure

_QUOTED_ONLY = "A cited source cannot be read, so the provider's quotations from it were taken as its text."
_NOT_IN_LOG = "A cited source is not in the log, so its claims were checked against the other evidence."


@dataclass(eq=False)
class _Piece:
    """A document or a call, with the passages in it."""

    evidence: Evidence
    passages: list[Passage] = field(default_factory=list)
    parts: dict[int, "_Piece"] = field(default_factory=dict)
    """Those of several passages that are cited, so that a claim is held to the one that it cites."""
    quotes: dict[str, None] = field(default_factory=dict)
    title: str = ""
    progress: list[str] = field(default_factory=list)
    """What a call reported while it was still running."""
    has_returned: bool = False
    """Whether the log shows all that a call gave back, so that a blank text is an empty result."""

    @property
    def shows_something(self) -> bool:
        return self.has_returned or self.evidence.status == "error" or bool(self.finished().text.strip())

    @cached_property
    def unspaced(self) -> str:
        return "".join(self.evidence.text.split())

    def finished(self) -> Evidence:
        if not self.quotes and not self.progress:
            return self.evidence
        texts = (self.title, *self.quotes, *self.progress, self.evidence.text)
        return replace(self.evidence, text="\n".join(filter(None, texts)))


class Seen:
    """The evidence in some events, and where an answer's citations point in it."""

    def __init__(self, events: Sequence[Event], cited: Sequence[Cited]) -> None:
        self.notes: list[str] = []
        self._pairing, self._documents = _Pairing(), list[_Piece]()
        self._named: defaultdict[str, list[tuple[_Piece, int]]] = defaultdict(list)
        self._series: Counter[str] = Counter()
        self._system: dict[str, None] = {}
        for event in events:
            self._add(event)
        bound = [(each, piece) for each in cited for piece in self._pieces_for(each)]

        user = [e for e in events if isinstance(e, Message) and e.role == "user" and e.text.strip()]
        calls = [piece for call in self._pairing.calls for piece in (call, *call.parts.values())]
        calls = [piece for piece in calls if piece.shows_something]
        silent = [call for call in self._pairing.calls if not (call.shows_something or call.parts)]
        self.notes += no_result_notes([call.evidence.tool or call.evidence.id for call in silent])
        self.question = user[-1].text if user else None
        self.evidence = arrange_evidence(
            system=list(self._system),
            user=[message.text for message in user if not message.is_delegated],
            documents=[piece.finished() for piece in self._documents],
            invocations=[piece.finished() for piece in calls],
        )
        # Arranging renames the earlier of two calls that share an id.
        last_first = zip(reversed([*self._documents, *calls]), reversed(self.evidence), strict=False)
        ids = {piece: evidence.id for piece, evidence in last_first}
        self.citations = tuple(
            CitedSpan(each.start, each.end, ids[piece], _excerpt(each, piece))
            if piece
            else CitedSpan(each.start, each.end, each.name)
            for each, piece in bound
            if piece is None or piece in ids
        )

    def _add(self, event: Event) -> None:
        if isinstance(event, ToolCall):
            self._pairing.add_call(event)
        elif isinstance(event, ToolResult):
            self._add_passages(self._pairing.add_result(event), event.passages)
        elif isinstance(event, Passage):
            name = event.id or str(len(self._documents) + 1)
            self._documents.append(_Piece(Evidence(name, "document", event.whole)))
            self._add_passages(self._documents[-1], [event])
        elif isinstance(event, Message):
            self._pairing.begin_turn()
            if event.role == "system" and event.text.strip():
                self._system[event.text] = None
        elif isinstance(event, Handover):
            self._system.clear()

    def _add_passages(self, piece: _Piece, passages: Sequence[Passage]) -> None:
        for passage in passages:
            names = list(passage.names)
            if passage.series:
                names.append(f"{passage.series} {self._series[passage.series]}")
                self._series[passage.series] += 1
            for name in names:
                self._named[name].append((piece, len(piece.passages)))
            piece.passages.append(passage)

    def _pieces_for(self, cited: Cited) -> Iterator[_Piece | None]:
        """`None` stands for a passage that should be there and is not."""
        found = self._named.get(cited.name) or self._named.get(cited.name.partition("?utm_source=")[0], [])
        if not found and cited.must_exist:
            yield None
        elif not found:
            self.notes.append(_NOT_IN_LOG)
        readable = [(piece, index) for piece, index in found if piece.passages[index].text]
        for piece, index in readable or found[-1:]:
            passage = piece.passages[index]
            if len(piece.passages) > 1:
                name = f"{piece.evidence.id}/{index + 1}"
                piece = piece.parts.setdefault(
                    index, _Piece(replace(piece.evidence, id=name, text=passage.whole))
                )
            if not passage.text and cited.quote:
                piece.title, piece.quotes[cited.quote] = passage.title, None
                self.notes.append(_QUOTED_ONLY)
            yield piece


def _excerpt(cited: Cited, piece: _Piece) -> str | None:
    """A quotation of several blocks joins them with no space, where the evidence has a line break."""
    is_joined = cited.quote not in piece.evidence.text and "".join(cited.quote.split()) in piece.unspaced
    return None if is_joined or piece.quotes else cited.quote or None


class _Pairing:
    """Pairs results with calls by id or, without one, by tool and order."""

    def __init__(self) -> None:
        self.calls: list[_Piece] = []
        self._answered: set[int] = set()
        self._waiting: defaultdict[tuple[str, str | None], deque[int]] = defaultdict(deque)
        self._turn_start = 0

    def begin_turn(self) -> None:
        self._turn_start = len(self.calls)

    def add_call(self, call: ToolCall) -> int:
        index = len(self.calls)
        name = call.id or f"call_{index + 1}"
        self.calls.append(_Piece(Evidence(name, "invocation", "", call.tool, call.arguments)))
        for key in (("id", call.id) if call.id else ("no id", call.tool), ("tool", call.tool), ("any", None)):
            queue = self._waiting[key]
            if queue and queue[-1] < self._turn_start:
                queue.clear()  # An unanswered call of an earlier turn must not take this call's result.
            queue.append(index)
        return index

    def add_result(self, result: ToolResult) -> _Piece:
        if result.call_id:
            keys = [("id", result.call_id), ("no id", result.tool)]
        else:
            keys = [("tool", result.tool) if result.tool else ("any", None)]
        index = next((found for key in keys if (found := self._next_waiting(key)) is not None), None)
        if index is None:
            index = self.add_call(ToolCall(result.call_id, result.tool, None))
        if not result.more_follows:
            self._answered.add(index)
        self.begin_turn()
        piece = self.calls[index]
        failed = signals_failure(result.text) if result.failed is None else result.failed
        if piece.evidence.text:
            piece.progress.append(piece.evidence.text)
        text = without_prompt(result.text, piece.evidence.arguments)
        piece.evidence = replace(piece.evidence, text=text, status="error" if failed else "ok")
        piece.has_returned = not (result.more_follows or result.is_partly_hidden)
        return piece

    def _next_waiting(self, key: tuple[str, str | None]) -> int | None:
        queue = self._waiting[key]
        while queue and queue[0] in self._answered:
            queue.popleft()
        return queue[0] if queue else None
