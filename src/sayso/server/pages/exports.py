"""The downloads: a row for each document, or for each decision."""

import json

from fastapi import APIRouter
from starlette.responses import Response

from sayso.fields.spreadsheet import decided_csv
from sayso.fields.table import documents_csv, documents_xlsx
from sayso.server.replies import JSON_LINES, json_lines, streamed
from sayso.server.service import CurrentService

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

router = APIRouter(include_in_schema=False)


@router.get("/documents.csv")
def documents_as_csv(service: CurrentService) -> Response:
    return streamed(documents_csv(service.store.document_rows()), "text/csv", _download("documents.csv"))


@router.get("/documents.xlsx")
def documents_as_workbook(service: CurrentService) -> Response:
    return Response(documents_xlsx(service.store.document_rows()), 200, _download("documents.xlsx"), _XLSX)


@router.get("/documents.json")
def documents_as_json(service: CurrentService) -> Response:
    rows = ",\n".join(json.dumps(row.to_dict()) for row in service.store.document_rows())
    return Response(f"[\n{rows}\n]\n", 200, _download("documents.json"), "application/json")


@router.get("/decided.csv")
def decided_as_csv(service: CurrentService) -> Response:
    return streamed(decided_csv(service.store.decided_values()), "text/csv", _download("decided.csv"))


@router.get("/decided.jsonl")
def decided_as_json_lines(service: CurrentService) -> Response:
    return streamed(json_lines(service.store.decided_values()), JSON_LINES, _download("decided.jsonl"))


def _download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
