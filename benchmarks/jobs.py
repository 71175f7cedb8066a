"""The two card jobs, each as a printkit design and as a Typst document over the same table."""

import csv
import random
from pathlib import Path

_COLORS = ["#d62728", "#1f77b4", "#2ca02c", "#ffbf00", "#9467bd", "#8c564b"]
_WORDS = (
    "take return buy sell one four goods tokens into their supply pile every rival must show that last "
    "card and move them towards some nearby harbour village before next round of play count coins per banner"
).split()

_DESIGN_HEAD = """\
[game]
name = "Benchmark"
players = 2

[components.cards]
table = "cards.csv"
"""
_DESIGNS = {
    "hex": """\
shape = "hex"
size = 50
front = [
  { type = "circle", each = "edges", at = "edge {{ index }}", radius = 8, fill = "{{ value }}" },
  { type = "outline", stroke_width = "0.5pt" },
  { type = "text", at = "center", size = 18, text = "{{ number }}" },
]
""",
    "poker": """\
shape = "rect"
size = "poker"
front = [
  { type = "outline", stroke_width = "0.5pt" },
  { type = "text", box = [5, 7, 45, 8], size = 12, text = "{{ title }}" },
  { type = "text", box = [50, 7, 8, 8], size = 12, text = "{{ cost }}", align = "end" },
  { type = "text", box = [5, 45, 53, 38], size = 9, text = "{{ body }}" },
]
""",
}

_TYPST_PAGES = """
#set page("a4", margin: 9mm)
#set text(9pt, font: "FiraGO")
#for rows in csv("cards.csv", row-type: dictionary).chunks(per-sheet) {
  page(grid(columns: 3, ..rows.map(draw)))
}
"""
_TYPST_CARDS = {
    "hex": """
#let per-sheet = 15
#let side = 50mm / calc.sqrt(3)
#let corners = range(6).map(n => (side + side * calc.cos(n * 60deg), 25mm + side * calc.sin(n * 60deg)))
#let half-discs = range(6).map(n => {
  let (sin, cos) = (calc.sin(n * 60deg), calc.cos(n * 60deg))
  let spot(x, y) = (side + x * cos + (25mm - y) * sin, 25mm + x * sin - (25mm - y) * cos)
  (
    curve.move(spot(-8mm, 0mm)),
    curve.cubic(spot(-8mm, 4.42mm), spot(-4.42mm, 8mm), spot(0mm, 8mm)),
    curve.cubic(spot(4.42mm, 8mm), spot(8mm, 4.42mm), spot(8mm, 0mm)),
    curve.close(mode: "straight"),
  )
})
#let draw(card) = box(width: 2 * side, height: 50mm, {
  for (steps, name) in half-discs.zip(card.edges.split()) { place(curve(fill: rgb(name), ..steps)) }
  place(polygon(stroke: 0.5pt, ..corners))
  place(center + horizon, text(18pt, card.number))
})
""",
    "poker": """
#let per-sheet = 9
#let draw(card) = box(width: 63mm, height: 88mm, inset: (x: 5mm, top: 7mm), stroke: 0.5pt, {
  place(text(12pt, card.title))
  place(right, text(12pt, card.cost))
  place(dy: 38mm, card.body)
})
""",
}


def write_job(folder: Path, job: str, cards: int) -> None:
    """`design.toml`, `cards.typ`, and the `cards.csv` that both read."""
    folder.mkdir(parents=True)
    (folder / "design.toml").write_text(_DESIGN_HEAD + _DESIGNS[job])
    (folder / "cards.typ").write_text(_TYPST_CARDS[job] + _TYPST_PAGES)
    chance = random.Random(7)
    with (folder / "cards.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["number", "edges"] if job == "hex" else ["title", "cost", "body"])
        for number in range(1, cards + 1):
            if job == "hex":
                table.writerow([number, " ".join(chance.choices(_COLORS, k=6))])
            else:
                body = " ".join(chance.choices(_WORDS, k=25)).capitalize()
                table.writerow([f"{chance.choice(_WORDS).title()} {number}", number % 10, f"{body}."])
