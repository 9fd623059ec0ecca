"""What routes and pages share: the store, the verifiers, and checking that stores before it returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request

from sayso.api.fields import verify_rows
from sayso.api.tracing import trace_check
from sayso.compose import compose
from sayso.formats import Row
from sayso.gate import Run, run_gate
from sayso.server.metrics import Metrics
from sayso.server.settings import Settings
from sayso.server.verifiers import Verifiers
from sayso.server.workers import Workers
from sayso.store import Store


@dataclass(frozen=True)
class Checked:
    """A report that is in the store, as JSON."""

    key: str
    report: dict[str, Any]


class Service:
    """`check` and `verify` block: call them inside `await service.workers.run(...)`."""

    def __init__(self, store: Store, verifiers: Verifiers, settings: Settings | None = None) -> None:
        self.store, self.verifiers, self.settings = store, verifiers, settings or Settings()
        self.workers = Workers(self.settings)
        self.metrics = Metrics(lambda: self.workers.pending)

    def check(self, runs: Sequence[tuple[Run, object]]) -> list[Checked]:
        """Check each run with its verifier, and commit all the reports or none."""
        timeout_ms = self.settings.timeout_ms
        reports = (run_gate(run, verifier, compose, timeout_ms=timeout_ms) for run, verifier in runs)
        made = [(report, report.to_dict(), run) for report, (run, _) in zip(reports, runs, strict=True)]
        keys = self.store._add_with_json(made)
        for report, _, _ in made:
            trace_check(report)
            self.metrics.checked(report.verdict)
            self.metrics.recorded(report.verifications)
        return [Checked(key, as_json) for key, (_, as_json, _) in zip(keys, made, strict=True)]

    def verify(self, rows: Iterable[tuple[Row, Sequence[object]]]) -> tuple[list[Row], list[str]]:
        """Verify each proposal with its verifiers, and commit all or none. Also return the fields' keys."""
        timeout_ms = self.settings.timeout_ms
        done = [each for row, chosen in rows for each in verify_rows([row], chosen, timeout_ms=timeout_ms)]
        proposals = [row.value for row in done if row.error is None]
        keys = self.store.add_proposals(proposals) if proposals else []
        self.metrics.recorded(
            record.to_dict() for each in proposals for record in each.candidate.verifications
        )
        return done, keys


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _current(request: Request) -> Service:
    return service_of(request)


CurrentService = Annotated[Service, Depends(_current)]
