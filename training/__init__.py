"""Builds the rows, trains and scores the adapter. See README.md."""
