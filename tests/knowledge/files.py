"""One price list, saved in each format by that format's own library."""

import io

import docx
from fpdf import FPDF
from openpyxl import Workbook
from PIL import Image

from onereply.knowledge.formats import parse
from onereply.knowledge.model import Upload

TABLE = [
    ["Serviço", "Preço", "Duração"],
    ["Corte", "80,00", "45 min"],
    ["Coloração", "150,50", "90 min"],
    ["Manicure", "35,00", "30 min"],
]
ROWS = [
    "Serviço: Corte; Preço: 80,00; Duração: 45 min",
    "Serviço: Coloração; Preço: 150,50; Duração: 90 min",
    "Serviço: Manicure; Preço: 35,00; Duração: 30 min",
]
NOTE = "Aceitamos Pix e cartão."


def read(name, data, **options):
    return parse(Upload(data.encode() if isinstance(data, str) else data, name, **options))


def texts(name, data, **options):
    return [passage.text for passage in read(name, data, **options).passages]


def saved(document, **options):
    document.save(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def as_markdown():
    head, *rows = ("| " + " | ".join(row) + " |" for row in TABLE)
    return "\n".join(["# Preços", "", head, "|---|---|---|", *rows, "", NOTE])


def as_html():
    rows = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in TABLE)
    return f"<nav>Home</nav><script>alert(9)</script><h1>Preços</h1><table>{rows}</table><p>{NOTE}"


def as_docx():
    document = docx.Document()
    document.add_heading("Preços")
    table = document.add_table(0, 3)
    for row in TABLE:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.add_paragraph(NOTE)
    return saved(document)


def workbook(rows, title="Sheet1"):
    book = Workbook()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    return book


def as_xlsx():
    return saved(workbook([*TABLE, [], [NOTE]], "Preços"))


def as_pdf(*, text=True, scan=False, password=None):
    pdf = FPDF()
    if password:
        pdf.set_encryption("owner", password)
    if text:
        pdf.add_page()
        pdf.set_font("helvetica", size=18)
        pdf.cell(text="Preços", new_y="NEXT", new_x="LMARGIN")
        pdf.set_font("helvetica", size=11)
        with pdf.table(TABLE):
            pass
        pdf.cell(text=NOTE)
    if scan:
        pdf.add_page()
        pdf.image(Image.new("L", (60, 80), 200), x=0, y=0, w=200)
    return bytes(pdf.output())
