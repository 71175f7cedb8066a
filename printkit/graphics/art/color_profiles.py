"""Converts pixels to sRGB from the colour profile or gamma that their file declares."""

import io
import math
from collections.abc import Callable

from PIL import Image, ImageChops, ImageCms

# Browsers take a PNG's gamma this near to 1 / 2.2 for sRGB.
_USUAL_GAMMA, _GAMMA_TOLERANCE = 0.45455, 0.05
_SAMPLES = bytes([1, 1, 1, 55, 55, 55, 128, 128, 128, 200, 60, 60, 60, 200, 60, 60, 60, 200])

Conversion = Callable[[Image.Image], Image.Image]


def conversion(image: Image.Image, mode: str) -> Conversion | None:
    """For the image's pixels in `mode` (L, RGB or CMYK). None if they are sRGB already.

    Raises `ValueError` for a profile that cannot be used.
    """
    if profile := image.info.get("icc_profile"):
        try:
            return _by_profile(ImageCms.ImageCmsProfile(io.BytesIO(profile)), mode)
        except (ImageCms.PyCMSError, OSError) as error:
            raise ValueError(error) from None
    gamma = 0 if "srgb" in image.info else image.info.get("gamma", 0)
    if not gamma or abs(gamma / _USUAL_GAMMA - 1) < _GAMMA_TOLERANCE:
        return None
    levels = [_srgb_level((level / 255) ** (1 / gamma)) for level in range(256)]
    return lambda pixels: pixels.point(levels * len(mode))


def _srgb_level(light: float) -> int:
    """The level from 0 to 255 that stands for an amount of light from 0 to 1."""
    if light <= 0.0031308:
        return round(255 * (12.92 * light))
    return round(255 * (1.055 * math.pow(light, 1 / 2.4) - 0.055))


def _by_profile(profile: ImageCms.ImageCmsProfile, mode: str) -> Conversion | None:
    is_called_srgb = mode != "CMYK" and (profile.profile.profile_description or "").startswith("sRGB")
    if is_called_srgb and profile.profile.xcolor_space.strip() != {"L": "GRAY"}.get(mode, mode):
        return None
    transform = ImageCms.buildTransform(
        profile,
        ImageCms.createProfile("sRGB"),
        mode,
        "RGB",
        ImageCms.Intent.RELATIVE_COLORIMETRIC,
        flags=ImageCms.Flags.BLACKPOINTCOMPENSATION,
    )

    def convert(pixels: Image.Image) -> Image.Image:
        return transform.apply(pixels).convert("L" if mode == "L" else "RGB")

    if is_called_srgb:
        # Linear profiles have that name too, so go by what it does. Profiles of sRGB itself differ a little.
        samples = Image.frombytes("RGB", (len(_SAMPLES) // 3, 1), _SAMPLES).convert(mode)
        if max(ImageChops.difference(samples, convert(samples)).tobytes()) < 16:
            return None
    return convert


def in_fine_steps(convert: Conversion, high: Image.Image, low: Image.Image) -> Image.Image:
    """From both bytes of 16-bit pixels: in linear light, the high one alone leaves shadows in bands."""
    below, above = convert(high), convert(high.point(lambda level: min(level + 1, 255)))
    bands = zip(above.split(), below.split(), low.split(), strict=True)
    return Image.merge(below.mode, [Image.composite(*band) for band in bands])


def is_linear(convert: Conversion, mode: str) -> bool:
    """Are the file's levels amounts of light? Then its darkest one is already clearly above black."""
    return convert(Image.new(mode, (1, 1), (1,) * len(mode))).tobytes()[0] > 8
