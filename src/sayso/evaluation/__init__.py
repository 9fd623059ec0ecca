"""Measure verifiers on labelled rows. `sayso eval` is the interface; the split is for fitting scripts."""

from sayso.evaluation.split import document_key, in_fit_half

__all__ = ["document_key", "in_fit_half"]
