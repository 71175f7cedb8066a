"""Removes what cameras and editors note in JPEG and PNG files. The pixels are copied, not encoded again."""

import re

from printkit.core.pixels import (
    png_with_only_pixels,
)

_START, _END = b"\xff\xd8", b"\xff\xd9"
# Inside a scan, 0xFF is followed by a zero or by a restart marker. Anything else starts a segment.
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_SCAN, _JFIF, _PROFILE, _ADOBE = 0xDA, 0xE0, 0xE2, 0xEE
# Applications' segments and comments start here. The markers below it describe the pixels.
_FIRST_NOTE = 0xE0


def without_metadata(data: bytes) -> bytes:
    """For a JPEG or PNG file that is upright and in sRGB."""
    if data.startswith(_START):
        return jpeg_without_metadata(data)
    return png_with_only_pixels(data)


def jpeg_without_metadata(jpeg: bytes, *, keep_profile: bool = False) -> bytes:
    """Up to the end of its first picture: phones append previews, depth maps and films."""
    parts = [_START]
    marker = _MARKER.search(jpeg, len(_START))
    while marker and marker[0] != _END:
        kind, start = marker[0][1], marker.end()
        end = start + int.from_bytes(jpeg[start : start + 2])
        body = _kept(kind, jpeg[start + 2 : end], keep_profile)
        if body is not None:
            parts += [marker[0], (len(body) + 2).to_bytes(2), body]
        marker = _MARKER.search(jpeg, end)
        if kind == _SCAN:
            parts.append(jpeg[end : marker.start() if marker else None])
    return b"".join([*parts, _END])


def _kept(kind: int, body: bytes, keep_profile: bool) -> bytes | None:
    """As much of a segment as a decoder needs."""
    if kind < _FIRST_NOTE:
        return body
    # These two tell RGB from YCbCr. JFIF's last two bytes are the size of a thumbnail that follows.
    if kind == _JFIF and body.startswith(b"JFIF\0"):
        return body[:12] + bytes(2)
    if kind == _ADOBE and body.startswith(b"Adobe"):
        return body[:12]
    if kind == _PROFILE and keep_profile and body.startswith(b"ICC_PROFILE\0"):
        return body
    return None
