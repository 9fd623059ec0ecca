"""The recipe: which share of each source's rows every round trains on, and how fast."""

from dataclasses import dataclass

from training import field_rows
from training.rows import LANGUAGE_SOURCES, PUBLIC_TOKENS, scenario_names
from training.sources import TRAINED_TRANSCRIPTS

Share = tuple[float, float]
"""From and to, in passes over a source's shuffled rows."""


@dataclass(frozen=True)
class Round:
    name: str
    rates: tuple[float, float]
    public: Share = (0, 0)
    transcripts: Share = (0, 0)
    scenarios: Share = (0, 0)
    drills: Share = (0, 0)
    """Scenario files named `drill-…`, each written for a kind of error."""
    later_drills: Share = (0, 0)
    """Those with a number, written for the errors that were left after `whole`."""
    plain: Share = (0, 0)
    """Scenario files named `plain-…`, of easy cases."""
    fields: Share = (0, 0)
    languages: Share = (0, 0)
    language_drills: Share = (0, 0)
    claims_a_step: int = 16

    def shares(self) -> dict[str, Share]:
        shares = dict.fromkeys(PUBLIC_TOKENS, self.public)
        shares |= dict.fromkeys(TRAINED_TRANSCRIPTS, self.transcripts)
        shares |= dict.fromkeys(field_rows.SOURCES, self.fields)
        for name in LANGUAGE_SOURCES:
            shares[name] = self.language_drills if "/drills/" in name else self.languages
        for name in [*scenario_names(), "everyday"]:
            drills = self.later_drills if name[-1].isdigit() else self.drills
            shares[name] = {"drill": drills, "plain": self.plain}.get(name.split("-")[0], self.scenarios)
        return {source: share for source, share in shares.items() if share[0] < share[1]}


ROUNDS = (
    Round("public", (3e-4, 3e-4), public=(0, 0.35), transcripts=(0, 0.2)),
    Round("quarter", (4e-4, 3.5e-4), public=(0.35, 0.38), transcripts=(0.2, 0.3), scenarios=(0, 0.25)),
    Round("half", (4e-4, 3.5e-4), public=(0.38, 0.43), transcripts=(0.3, 0.42), scenarios=(0.25, 0.5)),
    Round(
        "whole",
        (3.5e-4, 1.2e-4),
        public=(0.43, 0.55),
        transcripts=(0.42, 0.65),
        scenarios=(0.5, 1),
        drills=(0, 1),
    ),
    Round(
        "focus",
        (3e-4, 3e-4),
        public=(0.55, 0.9),
        transcripts=(0.65, 1.1),
        scenarios=(1, 1.4),
        claims_a_step=24,
    ),
    Round(
        "mend",
        (3e-4, 1.5e-4),
        public=(0.9, 1.15),
        transcripts=(1.1, 1.45),
        scenarios=(1.4, 1.8),
        drills=(1, 1.6),
        later_drills=(0, 1),
        fields=(0, 1.3),
        claims_a_step=24,
    ),
    Round(
        "settle",
        (3.2e-4, 0),
        public=(1.15, 1.6),
        transcripts=(1.45, 1.9),
        scenarios=(1.8, 2.25),
        drills=(1.6, 3.6),
        later_drills=(1, 2.8),
        plain=(0, 2.5),
        fields=(1.3, 3.8),
        claims_a_step=24,
    ),
)
MULTILINGUAL_ROUNDS = (
    Round(
        "languages-first",
        (4e-4, 3e-4),
        scenarios=(0, 0.1),
        drills=(0, 0.3),
        later_drills=(0, 0.2),
        fields=(0, 0.25),
        languages=(0, 0.6),
    ),
    Round(
        "languages",
        (3e-4, 0),
        scenarios=(0.1, 0.15),
        later_drills=(0.2, 0.35),
        fields=(0.25, 0.45),
        languages=(0.6, 1.8),
    ),
    Round(
        "languages-settle",
        (2.5e-4, 0),
        later_drills=(0.35, 0.42),
        plain=(0, 0.7),
        fields=(0.45, 0.65),
        languages=(1.8, 2.3),
        language_drills=(0, 2.5),
    ),
)
