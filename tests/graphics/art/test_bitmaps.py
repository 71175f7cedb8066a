import io
import struct
import zlib

import pytest
from PIL import Image, ImageCms

from tests.graphics.art.samples import BLACK, BLUE, PINK, RED, WHITE, color_at, halves, printed, saved


def png(width, height, depth, kind, rows, interlace=0, **chunks):
    """Pillow cannot write every kind of PNG."""
    head = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlace)
    parts = {
        "IHDR": head,
        **chunks,
        "IDAT": zlib.compress(b"".join(b"\0" + row for row in rows)),
        "IEND": b"",
    }
    named = [name.encode() + data for name, data in parts.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(part) - 4) + part + struct.pack(">I", zlib.crc32(part)) for part in named
    )


def pair(depth, kind, left, right, **chunks):
    return png(64, 1, depth, kind, [bytes.fromhex(left * 32 + right * 32)], **chunks)


def linear_profile():
    """Named sRGB, as Krita's is, but with a gamma of 1."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    start = profile.index(b"para") + 8
    return b"sRGB-g10\0\0" + zlib.compress(
        profile[:start] + bytes(4) + (65536).to_bytes(4) + profile[start + 8 :]
    )


GREY = (128, 128, 128)
FILES = {
    "RGBA": (saved(halves("RGBA", (*RED, 128), (*BLUE, 0))), PINK, WHITE),
    "grey with alpha": (saved(halves("LA", (0, 255), (0, 0))), BLACK, WHITE),
    "one bit": (saved(halves("1", 0, 1)), BLACK, WHITE),
    "palette": (pair(8, 3, "00", "01", PLTE=bytes(RED + BLUE)), RED, BLUE),
    "palette with alpha": (pair(8, 3, "00", "01", PLTE=bytes(RED + BLUE), tRNS=b"\x80"), PINK, BLUE),
    "colour key": (saved(halves(), transparency=BLUE), RED, WHITE),
    "4-bit grey key": (pair(4, 0, "0", "5", tRNS=b"\0\5"), BLACK, WHITE),
    "16-bit grey": (pair(16, 0, "8000", "0000"), GREY, BLACK),
    "16-bit grey key": (pair(16, 0, "8000", "0100", tRNS=b"\1\0"), GREY, WHITE),
    "16-bit grey with alpha": (pair(16, 4, "8000ffff", "00000000"), GREY, WHITE),
    "16-bit RGB key": (pair(16, 2, "ffff00000000", "00000000ff00", tRNS=b"\0\0\0\0\xff\0"), RED, WHITE),
    "16-bit RGBA": (pair(16, 6, "ffff000000008000", "00000000ffffffff"), PINK, BLUE),
    "interlaced": (png(2, 1, 8, 2, [bytes(RED), bytes(BLUE)], interlace=1), RED, BLUE),
    "WebP": (saved(halves("RGBA", (*RED, 128), (*BLUE, 255)), "WEBP", lossless=True), PINK, BLUE),
    "GIF": (saved(halves("RGBA", (*RED, 255), (*BLUE, 0)), "GIF"), RED, WHITE),
    "TIFF": (saved(halves("RGBA", (*RED, 128), (*BLUE, 255)), "TIFF", compression="tiff_lzw"), PINK, BLUE),
    "CMYK TIFF": (saved(halves("CMYK", (0, 255, 255, 0), (0, 0, 0, 255)), "TIFF"), RED, BLACK),
    "16-bit TIFF": (saved(halves("I;16", 0x8080, 0), "TIFF"), GREY, BLACK),
    "linear gamma": (pair(8, 0, "37", "00", gAMA=(100_000).to_bytes(4)), GREY, BLACK),
    "usual gamma": (pair(8, 0, "80", "00", gAMA=(45_455).to_bytes(4)), GREY, BLACK),
    "sRGB over gamma": (pair(8, 0, "80", "00", sRGB=b"\0", gAMA=(100_000).to_bytes(4)), GREY, BLACK),
    "linear profile": (pair(8, 2, "373737", "ff0000", iCCP=linear_profile()), GREY, RED),
    "linear shadows at 16 bits": (
        pair(16, 6, "373737373737ffff", "008000800080ffff", iCCP=linear_profile()),
        GREY,
        (6, 6, 6),
    ),
    "JPEG": (saved(halves(), "JPEG", progressive=True), RED, BLUE),
    "grey JPEG": (saved(halves("L", 128, 0), "JPEG"), GREY, BLACK),
    "CMYK JPEG": (saved(halves("CMYK", (0, 255, 255, 0), (0, 0, 0, 255)), "JPEG"), RED, BLACK),
}


@pytest.mark.parametrize("name", FILES)
def test_colours_and_transparency(art, name):
    data, left, right = FILES[name]
    image = printed(art(data, "a.png"))
    assert color_at(image, 10, 50) + color_at(image, 90, 50) == pytest.approx(left + right, abs=4)


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_ordinary_files_are_not_encoded_again(art, kind):
    data = saved(
        halves(), kind, icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    )
    found = art(data, "a.jpg")
    assert (found.node.bitmap.data, found.pixels, found.warnings) == (saved(halves(), kind), (64, 32), ())


@pytest.mark.parametrize(
    ("orientation", "corner"),
    [
        (1, (5, 5)),
        (2, (95, 5)),
        (3, (95, 95)),
        (4, (5, 95)),
        (5, (5, 5)),
        (6, (95, 5)),
        (7, (95, 95)),
        (8, (5, 95)),
    ],
)
@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "WEBP"])
def test_exif_rotation(art, orientation, corner, kind):
    image, exif = Image.new("RGB", (64, 32), BLUE), Image.Exif()
    image.paste(RED, (0, 0, 16, 16))
    exif[0x0112] = orientation
    found = art(saved(image, kind, exif=exif), "a.jpg")
    assert found.pixels == (found.width, found.height) == ((64, 32) if orientation < 5 else (32, 64))
    assert color_at(printed(found), *corner) == pytest.approx(RED, abs=8)
    # An SVG viewer would turn it a second time.
    assert Image.open(io.BytesIO(found.node.bitmap.data)).getexif().get(0x0112, 1) == 1


def test_a_colour_profile_is_applied(art):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # A profile of another name, whose red and blue primaries have changed places.
    profile = profile.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    profile = profile.replace("sRGB".encode("utf-16-be"), "Swap".encode("utf-16-be"))
    image = printed(art(saved(halves("RGBA", (*RED, 255), (*BLUE, 128)), icc_profile=profile), "a.png"))
    assert color_at(image, 10, 50) + color_at(image, 90, 50) == pytest.approx(BLUE + PINK, abs=4)


def test_an_animation_gives_its_first_frame_and_says_so(art):
    found = art(saved(halves(), "GIF", save_all=True, append_images=[halves(left=BLUE, right=RED)]), "a.gif")
    assert color_at(printed(found), 10, 50) == RED
    assert "first frame" in found.warnings[0]


def test_a_broken_profile_is_named(art):
    assert "colour profile" in art(saved(halves(), icc_profile=b"junk"), "a.png").warnings[0]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"8BPS\0\1", "a Photoshop file. Save it as"),
        (b"%PDF-1.5", "PDF or Illustrator"),
        (b"", "empty"),
        (saved(halves())[:60], "damaged"),
        (saved(halves(), "JPEG")[:-30], "damaged"),
        (saved(halves(), "WEBP")[:-30], "damaged"),
        (saved(halves(), "TIFF")[:-300], "damaged"),
        (png(8000, 8000, 8, 0, []), "limit of 50,000,000 pixels"),
        (png(99999, 99999, 8, 0, []), "limit of 50,000,000 pixels"),
    ],
    ids=len,
)
def test_faults(art, data, words):
    with pytest.raises(ValueError, match=words):
        art(data, "a.png")
