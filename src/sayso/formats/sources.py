"""Reads the documents that values were extracted from: UTF-8 text, or a PDF with a text layer."""

import io
import logging
import sys
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from sayso.records import InputError, SupportEvidence

if TYPE_CHECKING:
    from pypdf import PageObject

_log = logging.getLogger("sayso.formats")


def whole_text(name: str, text: str) -> SupportEvidence:
    """Return a whole document as one piece of evidence."""
    return SupportEvidence(name, text, f"chars:0-{len(text)}")


def read_sources(sources: Iterable[str | PathLike[str]]) -> tuple[SupportEvidence, ...]:
    """Read each source once. A string is the text itself and a path is a file; `Path("-")` is standard input.

    Raises `InputError` for one that cannot be read or holds no text.
    """
    found: dict[str, SupportEvidence] = {}
    for number, source in enumerate(sources, 1):
        if isinstance(source, PathLike):
            name, text = Path(source).name, _read_file(Path(source))
        elif isinstance(source, str):
            name, text = "source", source
        else:
            raise InputError(f"a source is text or a path, not {type(source).__name__}")
        if not text.strip():
            raise InputError(f"{name} is empty, so there is no evidence")
        name = f"{name}-{number}" if name in found else name
        found[name] = whole_text(name, text)
    return tuple(found.values())


def _read_file(path: Path) -> str:
    try:
        content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        if content.startswith(b"%PDF-") or path.suffix.lower() == ".pdf":
            return _read_pdf(path, content)
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: a source must be UTF-8 text or a PDF; save it as one of those") from None


def _read_pdf(path: Path, content: bytes) -> str:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    try:
        pages = [_page_text(page) for page in PdfReader(io.BytesIO(content)).pages]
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
