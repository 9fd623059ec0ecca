"""One request's attempts at an answer: their turns, their verdict, and what the rejected ones cost."""

import json
from typing import Any

from sayso.gate.verdict import lowest
from sayso.integrations._hook import Hook
from sayso.integrations._responses import Json
from sayso.integrations._turn import Turn
from sayso.proxy.route import Route


class Attempts:
    def __init__(self, route: Route, request: Json, hook: Hook, retries: int, *, observe: bool) -> None:
        self._route, self._request, self._hook = route, request, hook
        self._history, self._system = route.history(request), route.system(request)
        self._is_typed = route.is_typed(request) and not observe
        self._retries_left = retries if route.can_retry(request) and not observe else 0
        self._turns: dict[int, Turn] = {}
        self._rejected: list[Json] = []
        self._usage: Json = {}
        self._spent: Json = {}

    def turn(self, index: int) -> Turn:
        if index not in self._turns:
            self._turns[index] = Turn(
                self._hook,
                self._history,
                system=self._system,
                can_retry=self._retries_left > 0,
                is_typed=self._is_typed,
            )
        return self._turns[index]

    @property
    def must_wait(self) -> bool:
        """Whether another reply, or an error, may yet take this one's place."""
        turn = self.turn(0)
        return turn.may_go_back or (turn.is_typed and not turn.calls_tools)

    @property
    def verdict(self) -> Json:
        """The lowest over every text of every choice. It is `None` if there was no text."""
        reports = [report for turn in self._turns.values() for report in turn.reports]
        verdict = lowest(report.verdict for report in reports) if reports else None
        return {"verdict": verdict, "reports": [report.id for report in reports]}

    def next_request(self) -> bytes | None:
        """The body of a retry, if one is due. Raises `AnswerWithheldError` for JSON that cannot have one."""
        for turn in self._turns.values():
            if (feedback := turn.feedback()) is not None:
                self._rejected += [
                    {"role": "assistant", "content": turn.draft},
                    {"role": "user", "content": feedback},
                ]
                history = [*self._history, *self._rejected]
                return json.dumps({**self._request, self._route.history_key: history}).encode()
        return None

    def begin_retry(self) -> None:
        self._turns, self._retries_left = {}, self._retries_left - 1
        self._spent, self._usage = self._usage, {}

    def give_up(self) -> None:
        """The upstream failed a retry, so the last reply stands. Raises `AnswerWithheldError` for JSON."""
        for turn in self._turns.values():
            turn.can_retry = False
            turn.feedback()

    def with_total_usage(self, reply: Json) -> Json:
        """Add what the rejected attempts used to the usage in a reply or an event, and note the total."""
        for key in ("response", "message"):
            if isinstance(reply.get(key), dict):
                return {**reply, key: self.with_total_usage(reply[key])}
        if not isinstance(usage := reply.get("usage"), dict):
            return reply
        total = _sum(usage, self._spent)
        self._usage |= {key: value for key, value in total.items() if value is not None}
        return {**reply, "usage": total}


def _sum(own: Any, spent: Any) -> Any:
    if isinstance(own, dict) and isinstance(spent, dict):
        return {key: _sum(value, spent.get(key)) for key, value in own.items()}
    return own + spent if type(own) in (int, float) and type(spent) in (int, float) else own
