"""Rows: Sayso's own, those of evaluation data sets, and extracted fields."""
