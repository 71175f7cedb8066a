"""Sheets as other programs make them. A card has a colour of its own, and a patch at its top left."""

import csv
import functools
import io
import tomllib

from PIL import Image, ImageDraw
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

COLORS = [(40 + 70 * (n % 3), 60 + 60 * (n // 3 % 3), 230 - 45 * (n // 9)) for n in range(27)]
PROSE = "Shuffle the cards and deal five to each player, then take turns to play one of them face up."


@functools.cache
def picture(card, size=(744, 1039), bleed=0):
    image = Image.new("RGB", (size[0] + 2 * bleed, size[1] + 2 * bleed), COLORS[card])
    ImageDraw.Draw(image).rectangle([bleed + 60, bleed + 60, bleed + 200, bleed + 200], "black")
    return image


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


class Sheets:
    def __init__(self, path, page=(210, 297), size=(63, 88), **options):
        self.path, self.page, self.size = path, page, size
        self.canvas = Canvas(str(path), (page[0] * mm, page[1] * mm), **options)

    def add(
        self,
        cards,
        shape=(3, 3),
        gap=0,
        style="jpeg",
        marks=False,
        bleed=0,
        turned=(),
        shift=0,
        paper="white",
    ):
        """`cards` fill the places in reading order, and None leaves one empty."""
        (width, height), pen = self.size, self.canvas
        if paper != "white":
            pen.setFillColor(paper)
            pen.rect(0, 0, self.page[0] * mm, self.page[1] * mm, stroke=0, fill=1)
        xs, ys = (
            [
                (self.page[axis] + gap - count * (side + gap)) / 2 + shift + at * (side + gap)
                for at in range(count)
            ]
            for axis, (count, side) in enumerate(zip(shape, self.size, strict=True))
        )
        for card, (x, y) in zip(cards, [(x, y) for y in ys[::-1] for x in xs], strict=False):
            if card is None:
                continue
            pen.saveState()
            pen.translate((x + width / 2) * mm, (y + height / 2) * mm)
            pen.rotate(180 * (card in turned))
            pen.scale(mm, mm)
            self._card(card, style, bleed)
            pen.restoreState()
        pen.setLineWidth(0.3)
        xs, ys = (
            [end for at in each for end in (at, at + side)]
            for each, side in zip((xs, ys), self.size, strict=True)
        )
        lines = []
        if marks == "crosses":
            lines = [(x - dx, y - dy, x + dx, y + dy) for x in xs for y in ys for dx, dy in ((2, 0), (0, 2))]
        elif marks == "dotted":
            pen.setDash(1, 2)
            lines = [(x, 0, x, self.page[1]) for x in xs] + [(0, y, self.page[0], y) for y in ys]
        elif marks:
            lines = [(x, y, x, y + 4) for x in xs for y in (ys[0] - bleed - 5, ys[-1] + bleed + 1)]
            lines += [(x, y, x + 4, y) for y in ys for x in (xs[0] - bleed - 5, xs[-1] + bleed + 1)]
        for line in lines:
            pen.line(*(end * mm for end in line))
        pen.setFont("Helvetica", 7)
        pen.drawString(20 * mm, 3 * mm, "Illustrated by Lil Ill, 1 of 11")
        pen.showPage()
        return self

    def _card(self, card, style, bleed):
        (width, height), pen = self.size, self.canvas
        box = (-width / 2 - bleed, -height / 2 - bleed, width + 2 * bleed, height + 2 * bleed)
        if style == "clipped":
            (window := pen.beginPath()).rect(*box)
            pen.clipPath(window, stroke=0)
            style, bleed, box = "jpeg", 8, (-width / 2 - 8, -height / 2 - 8, width + 16, height + 16)
        if style in ("picture", "jpeg"):
            image = picture(card, bleed=round(bleed * 300 / 25.4))
            pen.drawImage(ImageReader(io.BytesIO(saved(image, "JPEG")) if style == "jpeg" else image), *box)
            return
        pen.setFillColorRGB(*(level / 255 for level in COLORS[card]))
        pen.setLineWidth(0.2)
        if style in ("outlined", "round outline", "white"):
            if style != "white":
                pen.roundRect(*box, 3) if style == "round outline" else pen.rect(*box)
            pen.rect(-15, -15, 30, 30, stroke=0, fill=1)
        else:
            pen.roundRect(*box, 3 * (style == "rounded"), stroke=0, fill=1)
        pen.setFillColor("black")
        pen.rect(5 - width / 2, height / 2 - 17, 12, 12, stroke=0, fill=1)

    def rules(self, illustrated=False):
        self.canvas.setFont("Helvetica", 11)
        for line in range(25 if illustrated else 45):
            self.canvas.drawString(20 * mm, (275 - 5.5 * line) * mm, PROSE)
        if illustrated:
            for at in range(4):
                self.canvas.drawImage(
                    ImageReader(picture(at)), (20 + 43 * at) * mm, 20 * mm, 40 * mm, 56 * mm
                )
        self.canvas.showPage()
        return self

    def save(self):
        self.canvas.save()
        return self.path


def card_in(path):
    """Which card a picture shows, if it is the right way up."""
    image = Image.open(path).convert("RGB").resize((63, 88))
    assert max(image.getpixel((12, 12))) < 60, f"{path} is not upright"
    middle = image.getpixel((31, 44))
    (card,) = [
        n for n, color in enumerate(COLORS) if all(abs(a - b) < 9 for a, b in zip(color, middle, strict=True))
    ]
    return card


def imported(folder, name="cards"):
    """The deck's size, and each row as its front, any back and its count."""
    size = tomllib.loads((folder / "design.toml").read_text())["components"][name]["size"]
    rows = csv.reader((folder / f"{name}.csv").read_text().splitlines()[1:])
    return tuple(size), [
        (*(card_in(folder / file) for file in row[:-1] if file), int(row[-1])) for row in rows
    ]
