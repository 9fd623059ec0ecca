"""Keeps runs, reports, fields, records, labels and decisions, in SQLite or PostgreSQL."""

from sayso.store.errors import NotFoundError, StoreError, StoreUnavailableError
from sayso.store.paging import Page
from sayso.store.results import (
    DocumentSummary,
    FieldSummary,
    ReportSummary,
    StoredDocument,
    StoredField,
    StoredReport,
)
from sayso.store.store import Store

__all__ = [
    "DocumentSummary",
    "FieldSummary",
    "NotFoundError",
    "Page",
    "ReportSummary",
    "Store",
    "StoreError",
    "StoreUnavailableError",
    "StoredDocument",
    "StoredField",
    "StoredReport",
]
