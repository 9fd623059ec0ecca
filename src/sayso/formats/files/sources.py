"""Reads the documents that values were extracted from: text, or a PDF with a text layer."""

import io
import logging
from collections.abc import Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from sayso.formats.files.decoding import as_utf8
from sayso.formats.files.reading import open_input
from sayso.formats.files.scanner import gather
from sayso.formats.limits import Limits, check_evidence, row_bytes, row_too_large
from sayso.records import InputError, SupportEvidence

if TYPE_CHECKING:
    from pypdf import PageObject

_HIDDEN = 2
_log = logging.getLogger("sayso.formats")


def whole_text(name: str, text: str) -> SupportEvidence:
    """Return a whole document as one piece of evidence."""
    return SupportEvidence(name, text, f"chars:0-{len(text)}")


def read_sources(
    sources: Iterable[str | PathLike[str]], limits: Limits | None = None
) -> tuple[SupportEvidence, ...]:
    """Read each source once. A string is the text itself and a path is a file; `Path("-")` is standard input.

    Raises `InputError` for one that cannot be read or holds no text, and if together they are past `limits`.
    """
    limits = limits or Limits()
    found: dict[str, SupportEvidence] = {}
    for number, source in enumerate(sources, 1):
        if isinstance(source, PathLike):
            name, text = Path(source).name, read_text(Path(source), limits)
        elif isinstance(source, str):
            name, text = "source", source
        else:
            raise InputError(f"a source is text or a path, not {type(source).__name__}")
        if not text.strip():
            raise InputError(f"{name} is empty, so there is no evidence")
        name = f"{name}-{number}" if name in found else name
        found[name] = whole_text(name, text)
    check_evidence([each.excerpt for each in found.values()], limits)
    return tuple(found.values())


def read_text(path: Path, limits: Limits) -> str:
    """Return the text of a text file or a PDF. Raises `InputError`."""
    try:
        with open_input(str(path)) as stream:
            content = gather(iter(partial(stream.read, 2**20), b""), row_bytes(limits))
        if content is None:
            raise InputError(row_too_large(limits, "the file"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return text_in(content, path)


def text_in(content: bytes, path: Path) -> str:
    """`read_text` for a file that has been read already. `path` is not opened."""
    try:
        if content.startswith(b"%PDF-") or path.suffix.lower() == ".pdf":
            return _read_pdf(path, content)
        return io.TextIOWrapper(as_utf8(str(path), io.BytesIO(content)), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{path}: must be text or a PDF; save it as one of those") from None


def _read_pdf(path: Path, content: bytes) -> str:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    try:
        pages = [
            "\n".join(filter(None, [_page_text(page), *_form_entries(page)]))
            for page in PdfReader(io.BytesIO(content)).pages
        ]
    except FileNotDecryptedError:
        raise InputError(f"{path}: the PDF needs a password; save a copy without one") from None
    except Exception as error:  # A damaged PDF can make the library raise almost anything.
        raise InputError(f"{path}: the PDF cannot be read: {error}") from error
    blank = [str(number) for number, text in enumerate(pages, 1) if not text.strip()]
    if len(blank) == len(pages):
        raise InputError(f"{path}: the PDF has no text layer. It may be a scan: run OCR on it first")
    if blank:
        _log.warning("%s: no text on page %s, so nothing scanned there is checked", path, ", ".join(blank))
    # A font without a proper character map can yield halves of surrogate pairs.
    return "\n\f".join(pages).encode(errors="replace").decode()


def _page_text(page: "PageObject") -> str:
    """Layout mode keeps a table's row on one line, but can leave text out; then the plain mode serves."""
    plain = page.extract_text()
    if not plain.strip():
        return ""
    laid_out = page.extract_text(
        extraction_mode="layout", layout_mode_space_vertically=False, layout_mode_strip_rotated=False
    )
    return laid_out if len("".join(laid_out.split())) >= len("".join(plain.split())) else plain


def _form_entries(page: "PageObject") -> Iterator[str]:
    """What was typed into a form is not in the page's text. Yield a line for each entry, with its label."""
    from pypdf.generic import DictionaryObject

    seen = set()
    for reference in page.annotations or ():
        widget = reference.get_object()
        if not isinstance(widget, DictionaryObject) or widget.get("/Subtype") != "/Widget":
            continue
        if (widget.get_inherited("/F") or 0) & _HIDDEN:
            continue
        value, label, name = map(widget.get_inherited, ("/V", "/TU", "/T"))
        chosen = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
        is_button = widget.get_inherited("/FT") == "/Btn"
        text = ", ".join(each.removeprefix("/") if is_button else each for each in chosen).replace("\r", "\n")
        if text.strip() and (line := f"{label or name or 'Form entry'}: {text}") not in seen:
            seen.add(line)
            yield line
