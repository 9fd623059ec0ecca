"""Finds the runs in a conversation's events, whatever format they came in."""
