"""Exports of tracing tools: spans to events."""
