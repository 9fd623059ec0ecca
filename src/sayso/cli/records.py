"""`sayso records`."""

from typing import TYPE_CHECKING, Any

import typer

from sayso.cli import documents, options, store

if TYPE_CHECKING:
    from sayso.formats.files.row import Row

records = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Work with records and stores.")


@records.command()
def validate(files: options.Files, as_json: options.AsJson = False) -> None:
    """Re-check stored records and name each bad one.

    Reads bare records, and the --json output of check and fields. This catches edits; it does not show who
    wrote a record. The exit status is 2 if a record is bad, or if there is none.
    """
    from sayso.cli.session import open_session
    from sayso.cli.terminal import one_line, warn
    from sayso.formats.rows.stored_records import find_records
    from sayso.records import InputError

    total = bad = without = 0
    with open_session(as_json=as_json) as session:
        for row in session.rows(files):
            for path, stored in find_records(row.value):
                if _is_report_without_records(path, stored):
                    without += 1
                    continue
                finding = _finding(row, path, stored)
                total, bad = total + 1, bad + (not finding["valid"])
                if as_json:
                    session.print_json(finding)
                elif not finding["valid"]:
                    place = ", ".join(filter(None, [row.place, path, finding["id"]]))
                    session.print(one_line(f"{place}: {finding['error']}"))
        if without:
            reports_have = "report has" if without == 1 else "reports have"
            warn(f"{without:,} {reports_have} no `verifications`, and so no record to validate")
        if not total and not session.had_bad_input:
            raise InputError(f"there is no record in {', '.join(files)}")
        if total and not as_json:
            noun = "record" if total == 1 else "records"
            session.print(f"{total:,} {noun}: {total - bad:,} valid, {bad:,} failed validation.")
        session.had_bad_input |= bad > 0


records.command()(store.export)
records.command("import")(store.import_)
records.command()(store.decided)
records.command()(documents.documents)
records.command()(store.labels)
records.command()(store.delete)


def _is_report_without_records(path: str, stored: object) -> bool:
    """An older report is no damaged record, unless it stands where a record should."""
    return "verifications" not in path and isinstance(stored, dict) and "self_evaluation" in stored


def _finding(row: "Row", path: str, stored: object) -> dict[str, Any]:
    from sayso.records import InputError, validate_candidate_verification

    name = stored.get("id") if isinstance(stored, dict) else None
    where = {
        "file": row.source,
        "line": row.line,
        "path": path,
        "id": name if isinstance(name, str) else None,
    }
    try:
        validate_candidate_verification(stored)
    except InputError as error:
        return {**where, "valid": False, "error": str(error)}
    return {**where, "valid": True}
