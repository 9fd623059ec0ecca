"""Starts or joins a Dask cluster, and is what runs on its workers."""

import logging
import os
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from time import perf_counter
from typing import Any

from sayso.batch.job import Job, Line, outcome_of
from sayso.records import InputError, VerifierUnavailableError
from sayso.records.errors import how_to_install

_WORKER_BYTES = 2**30
# The default model takes every core that it may use, up to this many.
_MODEL_THREADS = 8
_CONNECT_SECONDS = 15


@contextmanager
def connect(address: str) -> Iterator[tuple[Any, list[list[int]]]]:
    """Yield a client and, for a local cluster, the cores of each worker. Raises `InputError`."""
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        raise InputError(f"--cluster needs Dask: {how_to_install('dask')}") from None
    with ExitStack() as stack:
        cores = _shares_of_cores() if address == "local" else []
        target: Any = address
        if cores:
            target = stack.enter_context(
                LocalCluster(  # type: ignore[no-untyped-call]
                    n_workers=len(cores),
                    threads_per_worker=1,
                    memory_limit=0,  # Dask would pause a worker whose model fills its share.
                    host="127.0.0.1",
                    dashboard_address="127.0.0.1:0",
                    scheduler_kwargs={"dashboard": False},
                    silence_logs=logging.CRITICAL,
                )
            )
        elif ":" not in address:
            raise InputError(
                f"--cluster takes local or an address such as tcp://10.0.0.5:8786, not {address!r}"
            )
        try:
            client = Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"there is no Dask scheduler to use at {address}: {error}") from error
        yield stack.enter_context(client), cores


def check_items(
    job: Job, identity: Line, cores: Sequence[Sequence[int]], items: Sequence[bytes]
) -> tuple[list[Line | str], float]:
    """Return each item's outcome, and the seconds that all took. A process loads a job's verifiers once."""
    began = perf_counter()
    if cores:
        _settle(cores)
    try:
        ours = job.identity()
    except InputError as error:
        raise VerifierUnavailableError(f"on a worker, {error}") from None
    if ours != identity:
        there, here = ours["the verifier"], identity["the verifier"]
        raise VerifierUnavailableError(
            f"a worker has the verifier {there} and this machine has {here}: "
            "give both the same Sayso, model and SAYSO_ variables"
        )
    return [outcome_of(job, pickle.loads(item)) for item in items], perf_counter() - began


def _shares_of_cores() -> list[list[int]]:
    """One worker a core where memory allows, and where a worker can be kept to its own."""
    from dask.system import CPU_COUNT
    from distributed.system import MEMORY_LIMIT

    most = max(MEMORY_LIMIT // _WORKER_BYTES - 1, 1)
    if not hasattr(os, "sched_getaffinity"):
        return [[] for _ in range(min(most, max(CPU_COUNT // _MODEL_THREADS, 1)))]
    cores = sorted(os.sched_getaffinity(0))[:CPU_COUNT]
    workers = min(most, len(cores))
    return [cores[number::workers] for number in range(workers)]


def _settle(cores: Sequence[Sequence[int]]) -> None:
    """A local worker shares this machine, and this command's terminal and standard output."""
    from distributed import get_worker

    sys.stdout = sys.stderr
    if sys.platform != "win32":
        os.setpgrp()  # Ctrl-C is for the command, which then closes its workers.
    if (own := cores[int(get_worker().name)]) and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, own)  # The model's threads start later, and inherit it.
