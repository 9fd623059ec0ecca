"""The file that `sayso calibrate` writes, as a verifier reads it."""

import json
from dataclasses import dataclass
from os import PathLike

from pydantic import Field

from sayso.gate.report import VerifierInfo
from sayso.gate.shapes import Shape, read_shape
from sayso.records import InputError, value_digest

__all__ = ["Calibration", "read_calibration"]

KIND = "sayso.calibration"
SCHEMA_VERSION = 1
_LONGEST_FILE = 2**16


@dataclass(frozen=True)
class Calibration:
    threshold: float
    """A claim passes at this score or above. It is above 0, so a claim that scores 0 never does."""
    version: str
    """The verifier's version with this calibration in it."""


class _File(Shape):
    verifier: VerifierInfo
    threshold: float = Field(strict=True, gt=0, le=1)


def read_calibration(path: str | PathLike[str], verifier_id: str, version: str) -> Calibration:
    """Raises `InputError` unless the file was made for this verifier, whose uncalibrated version this is."""
    if not isinstance(path, str | PathLike):
        raise InputError("calibration must be the path of a file that `sayso calibrate` wrote")
    try:
        with open(path, "rb") as file:
            stored = json.loads(file.read(_LONGEST_FILE))
    except OSError as error:
        raise InputError(f"the calibration {path} cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError):
        stored = None
    if not isinstance(stored, dict) or stored.get("kind") != KIND:
        raise InputError(f"{path} is not a calibration: make one with `sayso calibrate`")
    if stored.get("schema_version") != SCHEMA_VERSION:
        raise InputError(f"the calibration {path} is from a newer version of Sayso: upgrade Sayso")
    found = read_shape(_File, stored, "calibration")
    if (found.verifier.id, found.verifier.version) != (verifier_id, version):
        raise InputError(
            f"the calibration {path} was made for {found.verifier.id} {found.verifier.version}, and this is "
            f"{verifier_id} {version}. It holds only with the same model, options and release of Sayso: "
            "use those, or run `sayso calibrate` again"
        )
    return Calibration(found.threshold, f"{version}.calibrated-{value_digest(found.threshold)[-8:]}")
