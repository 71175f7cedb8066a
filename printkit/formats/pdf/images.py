"""Bitmaps. JPEG data, and PNG data without alpha, go into the file as they are."""

from printkit.files.pixels import stored_rows
from printkit.formats.pdf.objects import PdfObjects
from printkit.scene import Bitmap


def add_bitmap(document: PdfObjects, bitmap: Bitmap) -> str:
    if bitmap.kind == "jpeg":
        return document.add_stream({**_entries(bitmap, bitmap.mode), "Filter": "/DCTDecode"}, bitmap.data)
    if not bitmap.mode.endswith("A"):
        return _add_rows(document, bitmap, bitmap.mode, stored_rows(bitmap.data), {})
    color, alpha = bitmap.planes
    mask = _add_rows(document, bitmap, "L", alpha, {})
    return _add_rows(document, bitmap, bitmap.mode[:-1], color, {"SMask": mask})


def _entries(bitmap: Bitmap, mode: str) -> dict[str, str | int]:
    return {
        "Type": "/XObject",
        "Subtype": "/Image",
        "Width": bitmap.width,
        "Height": bitmap.height,
        "BitsPerComponent": 8,
        "ColorSpace": "/DeviceGray" if mode == "L" else "/DeviceRGB",
    }


def _add_rows(document: PdfObjects, bitmap: Bitmap, mode: str, rows: bytes, extra: dict[str, str]) -> str:
    predictor = f"<</Predictor 15/Colors {len(mode)}/Columns {bitmap.width}>>"
    entries = {**_entries(bitmap, mode), **extra, "Filter": "/FlateDecode", "DecodeParms": predictor}
    return document.add_stream(entries, rows)
