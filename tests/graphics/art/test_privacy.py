"""Nothing private leaves: no picture's metadata, and no path or name of the computer."""

import base64
import gzip
import io
import re
import socket
import zipfile
from hashlib import blake2b
from pathlib import Path

import pypdf
import pytest
from PIL import Image, ImageCms, PngImagePlugin

import printkit
from printkit.graphics.art.bitmaps import read_bitmap
from tests import reading
from tests.graphics.art.samples import halves, printed, saved, svg
from tests.importing import sheets

SECRET = "Telltale"
XMP = f'<x:xmpmeta xmlns:x="adobe:ns:meta/">{SECRET} XMP</x:xmpmeta>'.encode()
NOISE = Image.frombytes("RGB", (63, 88), bytes(n * n % 251 for n in range(63 * 88 * 3)))


def exif(orientation=1):
    notes = Image.Exif()
    notes[0x013B], notes[0x0112] = f"{SECRET} owner", orientation
    notes.get_ifd(0x8825)[0x1C] = f"{SECRET} GPS".encode()
    return notes


def segment(marker, body):
    return bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body


def photo(image=NOISE, orientation=1, **options):
    """With every kind of note: before the pixels, after them, and past the end of the file."""
    data = saved(image, "JPEG", exif=exif(orientation), xmp=XMP, comment=SECRET, **options)
    notes = segment(0xED, b"Photoshop 3.0\0" + SECRET.encode())
    if not options.get("keep_rgb"):
        notes += segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\3\1" + SECRET.encode() + b"!")
    preview = saved(halves(), "JPEG", comment=SECRET)
    return data[:2] + notes + data[2:-2] + segment(0xFE, SECRET.encode()) + data[-2:] + preview


def drawing(image=NOISE):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Author", SECRET)
    notes.add_text("Comment", SECRET, zip=True)
    notes.add_itxt("XML:com.adobe.xmp", XMP.decode())
    notes.add(b"prVt", SECRET.encode(), after_idat=True)
    return saved(image, pnginfo=notes, exif=exif()) + SECRET.encode()


def collage(extra=""):
    images = "".join(
        f'<image y="{y}" width="63" height="44" xlink:href="data:image/{kind};base64,'
        f'{base64.b64encode(data).decode()}" s:absref="/home/{SECRET}/a"/>'
        for y, kind, data in ((0, "jpeg", photo()), (44, "png", drawing()))
    )
    notes = f"<!-- {SECRET} --><title>{SECRET}</title><desc>{SECRET}</desc><metadata>{SECRET}</metadata>"
    editor = f'<s:namedview s:folder="{SECRET}"/><style>g:nth-child(6) rect{{fill:red}}</style>'
    root = f'viewBox="0 0 63 88" xmlns:s="urn:editor" s:docname="{SECRET}.svg"'
    return svg(f'{notes}{editor}<g><rect width="9" height="9"/></g>{images}{extra}', root).encode()


PICTURES = {
    "photo.jpg": photo(),
    "progressive.jpg": photo(progressive=True),
    "restarts.jpg": photo(restart_marker_rows=1),
    "rgb.jpg": photo(keep_rgb=True),
    "grey.jpg": photo(NOISE.convert("L")),
    "turned.jpg": photo(NOISE.rotate(90, expand=True), 6),
    "cmyk.jpg": saved(NOISE.convert("CMYK"), "JPEG", exif=exif(), comment=SECRET),
    "drawing.png": drawing(),
    "clear.png": drawing(NOISE.convert("RGBA")),
    "palette.png": drawing(NOISE.convert("P")),
    "web.webp": saved(NOISE, "WEBP", exif=exif(), xmp=XMP),
    "old.gif": saved(NOISE, "GIF", comment=SECRET),
    "scan.tif": saved(NOISE, "TIFF", description=SECRET),
    "collage.svg": collage(),
    "packed.svg": gzip.compress(collage()),
    "lettered.svg": collage('<text y="20" xml:space="preserve">a  b</text>'),
}


def contents(data):
    """The bytes, and all that is packed inside them."""
    yield data
    inner = [base64.b64decode(found) for found in re.findall(rb";base64,([\w+/=]+)", data)]
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        inner += map(archive.read, archive.namelist())
    elif data.startswith(b"\x1f\x8b"):
        inner.append(gzip.decompress(data))
    elif data.startswith(b"\x89PNG"):
        inner.append(repr(Image.open(io.BytesIO(data)).text).encode())
    elif data.startswith(b"%PDF"):
        pdf = pypdf.PdfReader(io.BytesIO(data))
        for thing in map(pdf.get_object, range(1, pdf.trailer["/Size"])):
            inner.append(repr(thing).encode())
            if isinstance(thing, pypdf.generic.StreamObject):
                inner.append(thing.get_data())
        inner += [text.encode() for text in reading.page_texts(data)]
    for part in inner:
        yield from contents(part)


def leaking(folder, *words):
    """The files that hold the secret, or any of these words."""
    marks = [word.encode(code) for word in (SECRET, *words) for code in ("utf-8", "utf-16-be")]
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert files
    return sorted(
        file.name
        for file in files
        if any(mark in part for part in contents(file.read_bytes()) for mark in marks)
    )


def test_the_search_finds_the_secret_in_every_sample(write_design):
    assert leaking(write_design("", PICTURES)) == sorted(PICTURES)


def test_no_output_holds_metadata_or_names_the_computer(run, tmp_path, monkeypatch):
    home = tmp_path / f"{SECRET} home"
    for variable in ("USER", "USERNAME", "LOGNAME"):
        monkeypatch.setenv(variable, SECRET)
    monkeypatch.setattr(socket, "gethostname", lambda: SECRET)
    game, output = home / "game", home / "output"
    assert run("new", game).code == 0
    for name, data in PICTURES.items():
        (game / "art" / name).write_bytes(data)
    items = ", ".join(f'{{ file = "art/{name}" }}' for name in PICTURES)
    design = (game / "design.toml").read_text().replace("[game]", '[game]\ncover = "art/photo.jpg"')
    design += f"""
        [components.photos]
        shape = "rect"
        size = [21, 29]
        items = [{items}]
        front = [{{ type = "image", file = "{{{{ file }}}}", fit = "cover", bleed = "mirror" }}]
    """
    (game / "design.toml").write_text(design)
    with (game / "rules/en.md").open("a") as rules:
        rules.write("\n![A photo](art/progressive.jpg)\n")
    for command in (
        ("build", game, "-o", output / "all", "--format", "pdf,svg,png,dxf,tts", "--pack", "--dpi", 30),
        ("build", game, "-o", output / "small", "--only", "photos", "--image-dpi", 72),
        ("stats", game, "--report", output / "stats.html"),
        ("odds", game, "--draw", 2, "--need", "1+: true", "--report", output / "odds.html"),
        ("simulate", game, "--games", 10, "--report", output / "balance.html"),
        ("compare", game, game, "--games", 10, "--report", output / "compare.html"),
        ("translate", game, "--lang", "de", "--sheet", output / "de.xlsx"),
    ):
        outcome = run(*command)
        assert outcome.code == 0, outcome.err
    kinds = {file.suffix for file in output.rglob("*")}
    assert kinds >= {".pdf", ".svg", ".png", ".dxf", ".json", ".zip", ".html", ".xlsx"}
    machine = tmp_path.name, str(Path(printkit.__file__).parent)
    assert leaking(output, *machine) == []
    assert leaking(game / "languages", *machine) == []


@pytest.mark.parametrize(
    "name",
    [
        "photo.jpg",
        "progressive.jpg",
        "restarts.jpg",
        "rgb.jpg",
        "grey.jpg",
        "drawing.png",
        "clear.png",
    ],
)
def test_the_pixels_and_the_fingerprint_stay_as_they_were(name):
    original = PICTURES[name]
    bitmap, _ = read_bitmap(original)
    assert Image.open(io.BytesIO(bitmap.data)).tobytes() == Image.open(io.BytesIO(original)).tobytes()
    # Stored manifests hold the digest of the whole file.
    assert bitmap.digest == blake2b(original, digest_size=8).hexdigest()


def test_imported_pictures_lose_their_metadata_and_print_the_same(run, write_design, tmp_path, placed):
    source = write_design("", PICTURES, f"{SECRET} home/cards")
    assert run("import", source, "deck").code == 0
    assert leaking(tmp_path / "deck") == []
    copies = {file.stem: file for file in (tmp_path / "deck/art/cards").iterdir()}
    assert copies["web"].suffix == ".png"
    for name, data in PICTURES.items():
        assert (source / name).read_bytes() == data
        assert printed(placed(copies[Path(name).stem].read_bytes())) == printed(placed(data)), name


def test_pictures_that_would_get_one_name_are_refused(run, write_design, tmp_path):
    source = write_design("", {"fox.png": PICTURES["drawing.png"], "fox.gif": PICTURES["old.gif"]})
    outcome = run("import", source, "deck")
    assert (outcome.code, (tmp_path / "deck").exists()) == (2, False)
    assert "both become art/cards/fox.png" in outcome.err


def test_an_imported_pdf_leaves_its_metadata_behind(run, tmp_path, monkeypatch):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # A PDF viewer ignores the turn that a photo's EXIF asks for.
    monkeypatch.setattr(sheets, "saved", lambda image, _: photo(image, 3, icc_profile=profile))
    pdf = sheets.Sheets(tmp_path / "cards.pdf")
    pdf.canvas.setAuthor(SECRET)
    pdf.add(range(9), marks=True).save()
    assert run("import", "cards.pdf", "deck").code == 0
    assert leaking(tmp_path / "deck") == []
    with Image.open(tmp_path / "deck/art/cards/front-001.jpg") as copy:
        assert (copy.info["icc_profile"], dict(copy.getexif())) == (profile, {})
