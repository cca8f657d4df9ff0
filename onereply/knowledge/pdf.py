"""PDF: the text layer, page by page. A PDF marks no headings, so larger type stands for them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

from onereply.errors import Invalid, TooLarge
from onereply.knowledge.model import MAX_PAGES, Block
from onereply.knowledge.tables import find_header, read_table

_FEW_WORDS = 40
"""Characters. A scanner app's stamp or a page number is less."""
_UNMAPPED = re.compile("[\x00-\x08\ufffd\ue000-\uf8ff]")
_PRICE = re.compile(r"[$€£฿] ?\d|\d[.,]\d\d\b|\d ?(€|บาท)")
"""A price in large type is no heading of what follows it."""
_GAP = 1.2
"""A space wider than this many times the type's size parts two cells."""


class _Line(NamedTuple):
    cells: list[str]
    spans: list[tuple[float, float]]
    """Each cell's left and right edge."""
    size: float
    top: float


def _lines(page: Any) -> list[_Line]:
    layer = page.get_textpage()
    text = "".join(chr(raw.FPDFText_GetUnicode(layer, index)) for index in range(layer.count_chars()))
    lines = []
    for found in re.finditer(r"[^\r\n]+", text):
        cells: list[str] = []
        spans: list[tuple[float, float]] = []
        size = top = 0.0
        for word in re.finditer(r"\S+", found[0]):
            start, end = found.start() + word.start(), found.start() + word.end() - 1
            left, bottom, _, upper = layer.get_charbox(start, loose=True)
            right = layer.get_charbox(end, loose=True)[2]
            size, top = (min(size, upper - bottom), top) if cells else (upper - bottom, upper)
            if cells and left - spans[-1][1] < _GAP * size:
                cells[-1] += " " + word[0]
                spans[-1] = (spans[-1][0], right)
            else:
                cells.append(word[0])
                spans.append((left, right))
        if cells:
            # PDFium marks a hyphen at a line's end with U+0002.
            lines.append(_Line([cell.replace("\x02", "") for cell in cells], spans, round(size), top))
    return lines


def _under(first: _Line, line: _Line) -> list[str] | None:
    """The line's cells in the first line's columns, if each plainly belongs to one."""
    if len(line.cells) == len(first.cells):
        return line.cells
    row = [""] * len(first.cells)
    for cell, (left, right) in zip(line.cells, line.spans, strict=True):
        columns = [i for i, (start, end) in enumerate(first.spans) if left < end and start < right]
        if len(columns) != 1 or row[columns[0]]:
            return None
        row[columns[0]] = cell
    return row


def _page_blocks(lines: list[_Line], levels: dict[float, int], header: list[str]) -> Iterator[Block]:
    """`header` is that of the last table, for one that goes on from the page before. It is updated."""
    index, paragraph = 0, ""
    while index < len(lines):
        line, rows = lines[index], []
        for each in lines[index:] if len(line.cells) > 1 else ():
            if len(each.cells) < 2 or (row := _under(line, each)) is None:
                break
            rows.append(row)
        text = " ".join(line.cells)
        # Bullets and the numbers of a list stand apart from their text too.
        is_table = len(rows) > 1 and any(len(row[0]) > 3 or len(row) > 2 for row in rows)
        is_heading = line.size in levels and len(text) <= 100 and not is_table and not _PRICE.search(text)
        if is_table or is_heading or (index and abs(lines[index - 1].top - line.top) > 1.7 * line.size):
            yield Block("text", paragraph)
            paragraph = ""
        if is_table:
            if (at := find_header(rows)) is not None:
                header[:] = rows[at]
            goes_on = at is None and index < 2 and len(header) == len(rows[0])
            yield from read_table([header, *rows], headed=True) if goes_on else read_table(rows)
        elif is_heading:
            header.clear()
            yield Block("heading", text, levels[line.size])
        else:
            paragraph += "\n" + text
        index += len(rows) if is_table else 1
    yield Block("text", paragraph)


def _heading_levels(lines: list[_Line]) -> dict[float, int]:
    used: Counter[float] = Counter()
    for line in lines:
        used[line.size] += sum(map(len, line.cells))
    body = used.most_common(1)[0][0]
    larger = sorted((size for size in used if size >= body * 1.15), reverse=True)
    return {size: min(level, 6) for level, size in enumerate(larger, 1)}


def read_pdf(data: bytes, warnings: list[str]) -> Iterator[Block]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise Invalid("The PDF has a password. Save a copy without one.") from None
        raise
    pages: dict[int, list[_Line]] = {}
    scanned = []
    with document:
        if len(document) > MAX_PAGES:
            raise TooLarge(
                f"A PDF holds at most {MAX_PAGES:,} pages, and this has {len(document):,}. Split it."
            )
        for number, page in enumerate(document, 1):
            lines = _lines(page)
            text = "".join(cell for line in lines for cell in line.cells)
            if len(_UNMAPPED.findall(text)) * 4 > max(len(text), _FEW_WORDS):
                raise Invalid(f"The fonts on page {number} do not map to letters. Export the PDF again.")
            if len(text) < _FEW_WORDS and _is_picture(page):
                scanned.append(number)
            elif lines:
                pages[number] = lines
            page.close()
    if not pages:
        raise Invalid(
            "The PDF has no text: it is scanned, or all pictures. Run OCR on it, or send its source."
        )
    if scanned:
        warnings.append(f"These pages are scanned or pictures, and were left out: {str(scanned[:50])[1:-1]}.")
    levels = _heading_levels([line for lines in pages.values() for line in lines])
    header: list[str] = []
    for number, lines in pages.items():
        yield Block("page", level=number)
        yield from _page_blocks(lines, levels, header)


def _is_picture(page: Any) -> bool:
    """Whether images, more than a logo's worth, cover the page."""
    boxes = [image.get_bounds() for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 5)
