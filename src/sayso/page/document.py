"""Answer views as one file that needs nothing else, in parts that can be written as they come."""

from sayso.gate import Report, Run
from sayso.page.answer import AnswerView
from sayso.page.rendering import inline, render

_MOST_LISTED = 2000
_TITLE = "<title>Checked answers · Sayso</title>".encode()


def is_ours(start: bytes) -> bool:
    """Whether a file that starts so is empty, or a page that some version of Sayso wrote."""
    return not start or (start.startswith(b"<!doctype html>") and _TITLE in start)


class Document:
    def __init__(self) -> None:
        self._verdicts = dict.fromkeys(("PASS", "LOW_CONFID", "REJECT"), 0)
        self._listed: list[tuple[str, str]] = []
        self._errors: list[str] = []
        self._error_count = 0

    def opening(self) -> str:
        style, style_source = inline("base.css", "sources.css", "answer.css")
        script, script_source = inline("choose.js")
        policy = (
            f"default-src 'none'; style-src {style_source}; script-src {script_source}; "
            "base-uri 'none'; form-action 'none'"
        )
        return render("file_opening.html", policy=policy, style=style, script=script)

    def add(self, report: Report, run: Run | None) -> str:
        self._verdicts[report.verdict] += 1
        if len(self._listed) < _MOST_LISTED:
            self._listed.append((report.id, report.verdict))
        name = f"r{sum(self._verdicts.values())}"
        return render("report.html", view=AnswerView(report, run), name=name, address=None, stored_at=None)

    def add_error(self, message: str) -> None:
        self._error_count += 1
        if len(self._errors) < _MOST_LISTED:
            self._errors.append(message)

    def closing(self, *, is_complete: bool) -> str:
        return render(
            "file_closing.html",
            verdicts=self._verdicts,
            listed=self._listed,
            is_complete=is_complete,
            errors=self._errors,
            error_count=self._error_count,
        )
