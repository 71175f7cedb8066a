"""Bitmaps. JPEG data, and PNG data without alpha, go into the file as they are."""

import io

from PIL import Image

from printkit.formats.pdf.objects import PdfObjects
from printkit.scene import Bitmap


def add_bitmap(document: PdfObjects, bitmap: Bitmap) -> str:
    if bitmap.kind == "jpeg":
        return document.add_stream({**_entries(bitmap, bitmap.mode), "Filter": "/DCTDecode"}, bitmap.data)
    if not bitmap.mode.endswith("A"):
        return _add_png(document, bitmap, bitmap.mode, bitmap.data, {})

    mode = bitmap.mode[:-1]
    color, alpha = io.BytesIO(), io.BytesIO()
    with Image.open(io.BytesIO(bitmap.data)) as picture:
        picture.convert(mode).save(color, "PNG")
        picture.getchannel("A").save(alpha, "PNG")
    mask = _add_png(document, bitmap, "L", alpha.getvalue(), {})
    return _add_png(document, bitmap, mode, color.getvalue(), {"SMask": mask})


def _entries(bitmap: Bitmap, mode: str) -> dict[str, str | int]:
    return {
        "Type": "/XObject",
        "Subtype": "/Image",
        "Width": bitmap.width,
        "Height": bitmap.height,
        "BitsPerComponent": 8,
        "ColorSpace": "/DeviceGray" if mode == "L" else "/DeviceRGB",
    }


def _add_png(document: PdfObjects, bitmap: Bitmap, mode: str, png: bytes, extra: dict[str, str]) -> str:
    chunks, position = [], 8
    while position < len(png):
        length = int.from_bytes(png[position : position + 4])
        if png[position + 4 : position + 8] == b"IDAT":
            chunks.append(png[position + 8 : position + 8 + length])
        position += length + 12
    predictor = f"<</Predictor 15/Colors {len(mode)}/Columns {bitmap.width}>>"
    entries = {**_entries(bitmap, mode), **extra, "Filter": "/FlateDecode", "DecodeParms": predictor}
    return document.add_stream(entries, b"".join(chunks))
