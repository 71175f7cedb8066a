"""Reads bitmap files as upright sRGB pictures without metadata, encoding them again only where it must."""

import contextlib
import io
import struct
import threading
import warnings
from collections.abc import Iterator
from typing import Any, Literal, cast, get_args

from PIL import Image, ImageFile

from printkit.core import limits, workers
from printkit.core.pixels import (
    THUMBNAIL,
    Mode,
    ends_with_rows,
    planes_of,
    png_file,
    thumbnail_of,
)
from printkit.graphics.art.bitmap_metadata import without_metadata
from printkit.graphics.art.color_profiles import Conversion, conversion, in_fine_steps, is_linear
from printkit.graphics.scene import Bitmap

_ORIENTATION = 0x0112
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_PNG_DEPTH = 24
_FORMATS = {
    b"\x89PNG": "PNG",
    b"\xff\xd8": "JPEG",
    b"GIF8": "GIF",
    b"II*\0": "TIFF",
    b"MM\0*": "TIFF",
    b"II+\0": "TIFF",
}
_OTHER_FORMATS = {
    b"%PDF": "PDF or Illustrator",
    b"%!PS": "PostScript",
    b"8BPS": "Photoshop",
    b"ftyp": "HEIC or AVIF",
}
_NOT_PLAIN = ("interlace", "transparency", "loop")
# A bitmap, its warnings, and those of its properties that are known by now.
_Read = tuple[Bitmap, tuple[str, ...], dict[str, Any]]
_FILTERS = threading.Lock()
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, struct.error)


def read_bitmap(data: bytes, room: int = limits.IMAGE_PIXELS) -> tuple[Bitmap, tuple[str, ...]]:
    """The bitmap, of at most `room` pixels, and its warnings. Raises `ValueError` with a remedy."""
    (kind, changed, *rest), messages, known = workers.cached(
        ("bitmap", data, room), lambda: _prepared(data, room)
    )
    bitmap = Bitmap(kind, without_metadata(changed or data), *rest)
    # Among these is the digest, taken with the metadata still in, as stored manifests have it.
    vars(bitmap).update(known)
    if "thumbnail" in known:
        vars(bitmap)["thumbnail"] = Image.frombytes("RGBA", *known["thumbnail"])
    return bitmap, messages


def _prepared(data: bytes, room: int) -> tuple[Any, tuple[str, ...], dict[str, Any]]:
    """As `_Read`, but with the bitmap's fields, and without its data if that is the file's."""
    name = "WEBP" if data[8:12] == b"WEBP" else _FORMATS.get(data[:4]) or _FORMATS.get(data[:2])
    if not name:
        raise ValueError(f"this is {_other_kind(data)}. Save it as SVG, PNG or JPEG.")
    try:
        with _quiet():
            source = Image.open(io.BytesIO(data), formats=(name,))
        if source.width * source.height <= room:
            bitmap, messages, known = _as_it_is(source, data) or _normalised(source, data)
            changed = None if bitmap.data is data else bitmap.data
            fields = bitmap.kind, changed, bitmap.width, bitmap.height, bitmap.mode
            return fields, messages, known | {"digest": bitmap.digest}
    except Image.DecompressionBombError:
        pass
    except _DAMAGE:
        raise ValueError("the picture is damaged or cut short. Save it again.") from None
    raise ValueError(f"the picture is past the limit of {limits.IMAGE_PIXELS:,} pixels. Scale it down.")


def _other_kind(data: bytes) -> str:
    """What a file is, if it is no bitmap that can be read."""
    if not data:
        return "an empty file"
    for signature, kind in _OTHER_FORMATS.items():
        if signature in data[:12]:
            return f"a {kind} file"
    return "not a picture that can be read"


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """Pillow warns of large images, which have their own limit here, and of damaged camera notes."""
    with _FILTERS, warnings.catch_warnings(action="ignore"):
        yield


def _as_it_is(source: ImageFile.ImageFile, data: bytes) -> _Read | None:
    """For a file that needs no change. All its data is read, to find damage, but not all is decoded."""
    size, mode = source.size, cast(Mode, source.mode)
    if mode not in get_args(Mode) or _to_srgb(source, mode.removesuffix("A")) != (None, ()):
        return None
    if source.format in ("JPEG", "MPO") and _orientation(source) == 1:
        source.draft(None, (THUMBNAIL, THUMBNAIL))
        return Bitmap("jpeg", data, *size, mode), (), {"thumbnail": thumbnail_of(source)}
    # Notes that follow the pixels are found only by decoding them.
    is_plain = source.format == "PNG" and data[_PNG_DEPTH] == 8 and ends_with_rows(data)
    if is_plain and source.info.keys().isdisjoint(_NOT_PLAIN) and _orientation(source) == 1:
        with contextlib.suppress(ValueError):
            return Bitmap("png", data, *size, mode), (), {"planes": planes_of(data, mode, size)}
    return None


def _normalised(source: ImageFile.ImageFile, data: bytes) -> _Read:
    kind: Literal["png", "jpeg"] = "jpeg" if source.format in ("JPEG", "MPO") else "png"
    is_png = source.format == "PNG"
    with _quiet() if source.format == "TIFF" else contextlib.nullcontext():
        is_animated = kind == "png" and getattr(source, "is_animated", False)
        source.load()
    depth = data[_PNG_DEPTH] if is_png else 8
    image, messages = _in_srgb(_eight_bit(source, depth), source, data if depth == 16 else None)
    orientation = _orientation(source)
    if orientation != 1:
        image = image.transpose(_UPRIGHT[orientation])
    if is_animated:
        messages += ("only the first frame of an animation is printed. Save the frame you want as a PNG.",)
    if kind == "png" and not is_png:
        data = png_file(image)
    elif image is not source or depth != 8 or source.info.get("interlace") or messages:
        # Stored manifests hold digests of these very bytes.
        image.info = {}
        file = io.BytesIO()
        if kind == "png":
            image.save(file, "PNG", compress_level=3)
        else:
            image.save(file, "JPEG", quality=95, subsampling=0)
        data = file.getvalue()
    bitmap = Bitmap(kind, data, image.width, image.height, cast(Mode, image.mode))
    known: dict[str, Any] = {"thumbnail": thumbnail_of(image)}
    if bitmap.mode.endswith("A"):
        try:
            return bitmap, messages, known | {"planes": bitmap.planes}
        except ValueError:
            # Pillow forgives rows that a PDF viewer may not.
            bitmap = Bitmap.of(image)
    return bitmap, messages, known


def _orientation(image: Image.Image) -> int:
    try:
        with _quiet():
            # A PNG's own method would decode its pixels.
            found = Image.Image.getexif(image).get(_ORIENTATION)
    except _DAMAGE:
        return 1
    if isinstance(found, int) and 1 <= found <= 8:
        return found
    return 1


def _eight_bit(image: Image.Image, depth: int) -> Image.Image:
    """As L, LA, RGB, RGBA or CMYK."""
    key = image.info.get("transparency")
    if image.mode.startswith("I"):
        # Pillow's own conversion would clip 16-bit greys to white.
        wide = image.convert("I")
        grey = wide.point([round(level / 257) for level in range(65536)], "L")
        grey.info = {}
        if key is not None:
            grey.putalpha(wide.point([0 if level == key else 255 for level in range(65536)], "L"))
        return grey
    if image.mode == "F":
        return image.point(lambda level: level * 255).convert("L")
    grey_only = image.mode in ("1", "L")
    if key is not None:
        # The transparent colour is given at the file's depth, while the pixels are read at 8 bits.
        if image.mode == "L" and depth < 8 and key < 2**depth:
            image.info["transparency"] = key * 255 // (2**depth - 1)
        elif image.mode == "RGB" and depth == 16:
            image.info["transparency"] = tuple(channel >> 8 for channel in key)
        return image.convert("LA" if grey_only else "RGBA")
    if image.mode in ("L", "LA", "RGB", "RGBA", "CMYK"):
        return image
    if grey_only:
        return image.convert("L")
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def _to_srgb(source: Image.Image, mode: str) -> tuple[Conversion | None, tuple[str, ...]]:
    try:
        return conversion(source, mode), ()
    except _DAMAGE:
        return None, ("its colour profile cannot be used, so colours may shift. Save it as sRGB.",)


def _in_srgb(
    image: Image.Image, source: Image.Image, deep: bytes | None
) -> tuple[Image.Image, tuple[str, ...]]:
    """`deep` is the file, if it is a PNG of 16 bits."""
    base = image.mode.removesuffix("A")
    convert, messages = _to_srgb(source, base)
    if not convert:
        if base == "CMYK":
            image = image.convert("RGB")
        return image, messages
    low = None
    if deep and base == "RGB" and is_linear(convert, base):
        low = _low_bytes(deep)
    if low:
        converted = in_fine_steps(convert, image.convert(base), low.convert(base))
    else:
        converted = convert(image.convert(base))
    if base != image.mode:
        converted.putalpha(image.getchannel("A"))
    return converted, ()


def _low_bytes(png: bytes) -> Image.Image | None:
    """Pillow keeps each colour's high byte. Told that the order is the other, it keeps the low one."""
    image = Image.open(io.BytesIO(png), formats=("PNG",))
    (tile,) = image.tile
    if tile.args not in ("RGB;16B", "RGBA;16B"):
        return None
    image.tile = [tile._replace(args=f"{image.mode};16L")]
    return image
