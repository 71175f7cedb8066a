"""PNG and JPEG files → upright sRGB bitmaps, left byte for byte as they are where that is possible."""

import io
import struct
import warnings
from typing import Literal, cast

from PIL import Image, ImageCms

from printkit import limits
from printkit.scene import Bitmap

_Mode = Literal["L", "LA", "RGB", "RGBA"]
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
_SIGNATURES = (b"\x89PNG", b"\xff\xd8")
_OTHER_FORMATS = {
    b"GIF8": "GIF",
    b"WEBP": "WebP",
    b"%PDF": "PDF or Illustrator",
    b"%!PS": "PostScript",
    b"8BPS": "Photoshop",
    b"II*\0": "TIFF",
    b"MM\0*": "TIFF",
    b"ftyp": "HEIC or AVIF",
}
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, struct.error)


def read_bitmap(data: bytes, room: int = limits.IMAGE_PIXELS) -> tuple[Bitmap, tuple[str, ...]]:
    """The bitmap, of at most `room` pixels, and its warnings. Raises `ValueError` with a remedy."""
    if not data.startswith(_SIGNATURES):
        kinds = [f"a {kind} file" for mark, kind in _OTHER_FORMATS.items() if mark in data[:12]]
        kind = kinds[0] if kinds else "not a picture that can be read" if data else "an empty file"
        raise ValueError(f"this is {kind}. Save it as SVG, PNG or JPEG.")
    with warnings.catch_warnings():
        # Pillow warns of large images, which have their own limit here, and of damaged camera notes.
        warnings.simplefilter("ignore")
        try:
            with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as image:
                if image.width * image.height <= room:
                    return _normalised(image, data)
        except Image.DecompressionBombError:
            pass
        except _DAMAGE:
            raise ValueError("the picture is damaged or cut short. Save it again.") from None
    raise ValueError(f"the picture is past the limit of {limits.IMAGE_PIXELS:,} pixels. Scale it down.")


def _normalised(source: Image.Image, data: bytes) -> tuple[Bitmap, tuple[str, ...]]:
    kind: Literal["png", "jpeg"] = "png" if source.format == "PNG" else "jpeg"
    source.load()
    depth = data[_PNG_DEPTH] if kind == "png" else 8
    image, notes = _in_srgb(_eight_bit(source, depth), source.info.get("icc_profile"))
    if (orientation := _orientation(source)) != 1:
        image = image.transpose(_UPRIGHT[orientation])
    if getattr(source, "is_animated", False) and kind == "png":
        notes += ("only the first frame of an animation is printed. Save the frame you want as a PNG.",)
    if image is not source or depth != 8 or source.info.get("interlace") or notes:
        image.info = {}
        file = io.BytesIO()
        if kind == "png":
            image.save(file, "PNG", compress_level=3)
        else:
            image.save(file, "JPEG", quality=95, subsampling=0)
        data = file.getvalue()
    return Bitmap(kind, data, image.width, image.height, cast(_Mode, image.mode)), notes


def _orientation(image: Image.Image) -> int:
    try:
        found = image.getexif().get(_ORIENTATION)
    except _DAMAGE:
        return 1
    return found if isinstance(found, int) and 1 <= found <= 8 else 1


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
    grey_only = image.mode in ("1", "L")
    if key is not None:
        # The transparent colour is given at the file's depth, while the pixels are read at 8 bits.
        if image.mode == "L" and depth < 8 and key < 2**depth:
            image.info["transparency"] = key * 255 // (2**depth - 1)
        elif image.mode == "RGB" and depth == 16:
            image.info["transparency"] = tuple(channel >> 8 for channel in key)
        return image.convert("LA" if grey_only else "RGBA")
    return image.convert("L" if grey_only else "RGB") if image.mode in ("1", "P") else image


def _in_srgb(image: Image.Image, profile: bytes | None) -> tuple[Image.Image, tuple[str, ...]]:
    notes: tuple[str, ...] = ()
    if profile:
        try:
            embedded = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            if image.mode != "CMYK" and (embedded.profile.profile_description or "").startswith("sRGB"):
                return image, ()
            base = image.mode.removesuffix("A")
            transform = ImageCms.buildTransform(
                embedded,
                ImageCms.createProfile("sRGB"),
                base,
                "RGB",
                ImageCms.Intent.RELATIVE_COLORIMETRIC,
                flags=ImageCms.Flags.BLACKPOINTCOMPENSATION,
            )
            converted = transform.apply(image.convert(base)).convert("L" if base == "L" else "RGB")
            if base != image.mode:
                converted.putalpha(image.getchannel("A"))
            return converted, ()
        except (ImageCms.PyCMSError, *_DAMAGE):
            notes = ("its colour profile cannot be used, so colours may shift. Save it as sRGB.",)
    return image.convert("RGB") if image.mode == "CMYK" else image, notes
