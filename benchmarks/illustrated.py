"""Illustrated decks, each as a printkit design and as a Typst document over the same table and art."""

import csv
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
from PIL import Image

_WORDS = {
    "en": "take return buy sell one four goods tokens into their supply pile every rival must show that card",
    "fa": "هر نوبت دو سکه بردارید یا کاشی تازه‌ای کنار رودخانه بگذارید سپس مهرهٔ خود را جلو ببرید",
}
_COIN = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><path d="M4 0 8 4 4 8 0 4z" '
    'fill="peru"/></svg>'
)
_DESIGN = """\
[game]
name = "Benchmark"
players = 2
languages = ["LANG"]

[components.cards]
shape = "rect"
size = "poker"
table = "cards.csv"
front = [
  { type = "fill", fill = "linen" },
  { type = "image", file = "{{ picture }}", box = [0, 0, 63, 88], fit = "cover" },
  { type = "rect", box = [4, 56, 55, 28], fill = "white" },
  { type = "text", box = [5, 57, 53, 26], size = 9, markup = true, text = "WORDS" },
]
""".replace("WORDS", "{{ a }} :coin: **{{ b }}** {{ c }}")
_TYPST = """
#set page("a4", margin: 9mm)
#set text(9pt, font: "FiraGO", lang: "LANG")
#let draw(card) = box(width: 63mm, height: 88mm, fill: rgb("#faf0e6"), {
  if card.picture != "" { place(top + left, image(card.picture, width: 100%, height: 100%, fit: "cover")) }
  let words = [#card.a #box(image("art/coin.svg", height: 1em)) *#card.b* #card.c]
  let panel = box(width: 55mm, height: 28mm, inset: 1mm, fill: white, align(start, words))
  place(top + left, dx: 4mm, dy: 56mm, panel)
})
#for rows in csv("cards.csv", row-type: dictionary).chunks(9) { page(grid(columns: 3, ..rows.map(draw))) }
"""


def _clouds(seed: int, size: tuple[int, int], grain: int) -> Image.Image:
    """Soft patches of colour under a fine noise, which compress like paintings and photographs."""
    chance, (width, height) = numpy.random.default_rng(seed), size
    patches = Image.fromarray(
        chance.integers(grain, 256 - grain, (height // 60, width // 60, 3), numpy.uint8)
    )
    smooth = numpy.asarray(patches.resize(size, Image.Resampling.BICUBIC)).clip(grain, 255 - grain)
    return Image.fromarray(
        smooth - grain + chance.integers(0, 2 * grain + 1, (height, width, 1), numpy.uint8)
    )


def _painted(stem: Path, seed: int) -> Path:
    picture = _clouds(seed, (750, 1050), 2)
    vignette = Image.radial_gradient("L").point(lambda level: min(255, 2 * (255 - level)))
    picture.putalpha(vignette.resize(picture.size))
    picture.save(path := stem.with_suffix(".png"), compress_level=1)
    return path


def _photo(stem: Path, seed: int) -> Path:
    _clouds(seed, (3000, 4000), 6).save(path := stem.with_suffix(".jpg"), quality=88)
    return path


def _drawn(stem: Path, seed: int) -> Path:
    chance, shapes = random.Random(seed), []
    for _ in range(200):
        curves = " ".join(f"{chance.uniform(-30, 30):.2f}" for _ in range(6 * 6))
        outline = f"M{chance.randrange(630)} {chance.randrange(880)}c{curves}z"
        shapes.append(
            f'<path style="fill:#{chance.randbytes(3).hex()};stroke:#000;stroke-width:.5" d="{outline}"/>'
        )
    path = stem.with_suffix(".svg")
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 630 880">{"".join(shapes)}</svg>')
    return path


ART = {"painted": _painted, "photos": _photo, "drawn": _drawn, "persian": None}


def write_illustrated(folder: Path, job: str, cards: int) -> None:
    """`design.toml`, `cards.typ`, and the `cards.csv` and art that both read."""
    lang, make = "fa" if job == "persian" else "en", ART[job]
    (folder / "art").mkdir(parents=True)
    (folder / "art/coin.svg").write_text(_COIN)
    (folder / "design.toml").write_text(_DESIGN.replace("LANG", lang))
    (folder / "cards.typ").write_text(_TYPST.replace("LANG", lang))
    with ThreadPoolExecutor(4) as threads:
        pictures = list(
            threads.map(lambda n: f"art/{make(folder / f'art/{n}', n).name}" if make else "", range(cards))
        )
    chance, words = random.Random(7), _WORDS[lang].split()
    with (folder / "cards.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["picture", "a", "b", "c"])
        for picture in pictures:
            table.writerow([picture, *(" ".join(chance.choices(words, k=count)) for count in (9, 3, 9))])
