"""Workbooks written by libraries that share no code with the reader."""

import io
import zipfile

import openpyxl
from odf import opendocument, table, text

ODS_HEAD = (
    '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x" xmlns:calcext="c">'
    '<office:body><office:spreadsheet><table:table table:name="A">'
)
ODS_TAIL = "</table:table></office:spreadsheet></office:body></office:document-content>"


def xlsx(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(**sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in row:
                kind = {"valuetype": "string"}
                if isinstance(value, int | float):
                    kind = {"valuetype": "float", "value": value}
                line.addElement(cell := table.TableCell(**kind if value is not None else {}))
                for paragraph in [] if value is None else str(value).split("\n"):
                    cell.addElement(text.P(text=paragraph))
    book.write(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def raw_ods(*rows):
    """One column, headed `v`, above rows of XML."""
    header = ods_row(ods_cell("v"))
    return zipped({"content.xml": ODS_HEAD + header + "".join(rows) + ODS_TAIL})


def ods_row(cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def ods_cell(shown, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>"
