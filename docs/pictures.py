"""Redraw example.png and the cookbook's pictures: `python docs/pictures.py`."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from PIL import Image, ImageFilter

import printkit

DOCS = Path(__file__).parent
MM_PER_INCH = 25.4

# Honey Hill on a table, bottom first: component, language, id, side, centre in millimetres, and turn.
SPREAD = [
    ("board", "en", "1", 0, (196, 150.5), 0),
    ("sun", "en", "1", 0, (110, 57), -8),
    ("drops", "en", "1", 0, (242.7, 127), 0),
    ("drops", "en", "1", 0, (242.7, 151), 0),
    ("drops", "en", "1", 0, (284, 127), 0),
    ("drops", "en", "1", 0, (263.4, 139), 0),
    ("pots", "en", "red", 0, (167, 31.5), 6),
    ("pots", "en", "blue", 0, (225, 31.5), -8),
    ("bees", "en", "red", 0, (102, 161), 5),
    ("bees", "en", "blue", 0, (176, 198), -6),
    ("cards", "en", "bear", 1, (430, 62), 8),
    ("aid", "en", "1", 0, (498, 62), -2),
    ("wishes", "fa", "wish-saffron", 0, (560, 66), -9),
    ("cards", "en", "sunflower-noon", 0, (424, 158), 5),
    ("cards", "bg", "ladybird", 0, (490, 154), 0),
    ("cards", "fa", "rose-dawn", 0, (556, 158), -5),
    ("cards", "fa", "butterfly", 0, (424, 251), 4),
    ("cards", "en", "bear", 0, (490, 248), -1),
    ("cards", "bg", "cornflower-dawn", 0, (556, 251), -5),
]
TABLE = (606, 306)


def faces(design: Path, scratch: Path, dpi: int, lang: str = "en") -> dict[tuple[str, ...], list[Path]]:
    """Each item's pictures, cut out, by component, language and id."""
    folder = printkit.build(design, scratch, lang=lang, format="png", dpi=dpi, bleed=0, box=False).folder
    pieces = json.loads((folder / "png/index.json").read_text("utf-8"))["pieces"]
    return {
        (piece["component"], piece["lang"], str(piece["id"])): [folder / "png" / n for n in piece["images"]]
        for piece in pieces
    }


def lay(table: Image.Image, face: Image.Image, x: float, y: float, turn: float = 0) -> None:
    """Put a piece down with its centre at that pixel, over a soft shadow."""
    padded = face.convert("RGBA").crop((-20, -20, face.width + 20, face.height + 20))
    turned = padded.rotate(turn, Image.Resampling.BICUBIC, expand=True)
    left, top = round(x - turned.width / 2), round(y - turned.height / 2)
    shadow = turned.getchannel("A").filter(ImageFilter.GaussianBlur(4)).point(lambda alpha: alpha * 0.45)
    table.paste("black", (left, top + 3), shadow)
    table.paste(turned, (left, top), turned)


def save(table: Image.Image, path: Path) -> None:
    """Halve the picture, which smooths its edges, and keep it small with a dithered palette."""
    path.parent.mkdir(exist_ok=True)
    half = table.reduce(2)
    half.quantize(palette=half.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1000)).save(
        path, optimize=True
    )


def draw_example(scratch: Path, dpi: int = 134) -> None:
    pictures = faces(DOCS.parent / "examples/honey-hill", scratch, dpi, "en,bg,fa")
    scale = dpi / MM_PER_INCH
    table = Image.new("RGB", (round(TABLE[0] * scale), round(TABLE[1] * scale)), "#27493A")
    for component, lang, item, side, (x, y), turn in SPREAD:
        lay(table, Image.open(pictures[component, lang, item][side]), x * scale, y * scale, turn)
    save(table, DOCS / "example.png")


def draw_recipes(scratch: Path, gap: int = 30) -> None:
    page = (DOCS / "how-to/cookbook.md").read_text("utf-8")
    for file, toml in re.findall(r"\]\((cookbook/\w+\.png)\)\s+```toml\n(.*?)```", page, re.S):
        design = scratch / Path(file).stem
        shutil.copytree(DOCS.parent / "templates/starter", design, ignore=shutil.ignore_patterns("rules"))
        (design / "design.toml").write_text(toml, "utf-8")
        pictures = faces(design, scratch / "output", 80 if design.name == "town" else 170)
        fronts = [Image.open(sides[0]) for sides in pictures.values()]
        width, height = sum(front.width + gap for front in fronts), max(front.height for front in fronts)
        table, left = Image.new("RGB", (width + gap, height + 2 * gap), "#ECE7DD"), gap
        for front in fronts:
            lay(table, front, left + front.width / 2, table.height / 2)
            left += front.width + gap
        save(table, DOCS / "how-to" / file)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        draw_example(Path(scratch))
        draw_recipes(Path(scratch))
