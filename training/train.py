"""Trains the default adapter: `python -m training.train`. It goes on from wherever it was stopped."""

import argparse
import random
import time

from sayso_verifiers.model import ModelChoice
from sayso_verifiers.model.adapter import Adapter
from sayso_verifiers.model.defaults import ENGLISH, MULTILINGUAL
from sayso_verifiers.tuning.examples import Group
from sayso_verifiers.tuning.trainer import Progress, Schedule, train
from training.rounds import MULTILINGUAL_ROUNDS, ROUNDS, Round
from training.rows import BUILD, read_groups


def groups_for(round: Round) -> list[Group]:
    chosen = []
    for source, (start, end) in round.shares().items():
        groups = read_groups(source)
        random.Random(source).shuffle(groups)
        chosen += (groups * 4)[int(start * len(groups)) : int(end * len(groups))]
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--multilingual", action="store_true", help="train the adapter for other languages")
    parser.add_argument("--until", choices=[round.name for round in ROUNDS], help="the last round to run")
    arguments, adapter = parser.parse_args(), None
    default, rounds = (MULTILINGUAL, MULTILINGUAL_ROUNDS) if arguments.multilingual else (ENGLISH, ROUNDS)
    checkpoint = ModelChoice(multilingual=arguments.multilingual).checkpoint()
    for seed, round in enumerate(rounds):
        file = BUILD / round.name / default.adapter.name
        if not file.is_file():
            file.parent.mkdir(parents=True, exist_ok=True)
            schedule = Schedule(*round.rates, seed, round.claims_a_step)
            state = file.with_name("state.pt")
            train(checkpoint, adapter, groups_for(round), schedule, state, _Log(round.name)).write(file)
            print(f"wrote {file}", flush=True)
        adapter = Adapter.read(file)
        if round.name == arguments.until:
            break


class _Log:
    def __init__(self, name: str) -> None:
        self._name, self._since, self._steps = name, time.monotonic(), []

    def __call__(self, progress: Progress) -> None:
        self._steps.append(progress)
        if len(self._steps) == 20:
            loss = sum(step.loss for step in self._steps) / len(self._steps)
            speed = sum(step.tokens for step in self._steps) / (time.monotonic() - self._since)
            print(
                f"{self._name}: {progress.step}/{progress.steps}, loss {loss:.3f}, {speed:.0f} tokens/s",
                flush=True,
            )
            self._since, self._steps = time.monotonic(), []


if __name__ == "__main__":
    main()
