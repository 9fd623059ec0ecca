"""Prometheus metrics. Every label comes from a short, fixed list, never from a request."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)


class Metrics:
    def __init__(self, pending: Callable[[], int]) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self._requests = Counter("sayso_requests", "Replies.", ["method", "route", "status"], registry=own)
        self._seconds = Histogram(
            "sayso_request_seconds", "Time to reply.", ["route"], buckets=_SECONDS, registry=own
        )
        self._checks = Counter("sayso_checks", "Answers checked and stored.", ["verdict"], registry=own)
        self._records = Counter(
            "sayso_records", "What verifiers said.", ["verifier", "result", "abstain_reason"], registry=own
        )
        Gauge("sayso_checks_pending", "Checks running or waiting.", registry=own).set_function(pending)

    def replied(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def checked(self, verdict: str) -> None:
        self._checks.labels(verdict).inc()

    def recorded(self, records: Iterable[Mapping[str, Any]]) -> None:
        for each in records:
            self._records.labels(each["verifier"]["id"], each["result"], each.get("abstainReason", "")).inc()
