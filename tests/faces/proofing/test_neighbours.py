import random

import printkit
from printkit.faces.proofing import neighbours
from printkit.faces.proofing.coats import Coat, Placement
from printkit.graphics.extents import NOWHERE, meet


def test_the_grid_finds_just_what_trying_every_coat_does():
    chance, boxes = random.Random(1), [NOWHERE, (-500, -500, 900, 900)]
    for _ in range(300):
        x, y = chance.uniform(-30, 220), chance.uniform(-30, 120)
        boxes.append((x, y, x + chance.uniform(0, 40), y + chance.uniform(0, 40)))
    coats = [Coat(Placement(), box) for box in boxes]
    near = neighbours.Neighbours(coats, (0, 0, 200, 100))
    for place, box in enumerate(boxes):
        below = [coat for coat in coats[:place] if meet(box, coat.bounds)]
        above = [coat for coat in coats[place + 1 :] if meet(box, coat.bounds)]
        assert near.below_and_above(place) == (below, above)


def test_a_cell_of_a_large_board_takes_no_more_comparisons_than_one_of_a_small_board(load, monkeypatch):
    compared = []
    candidates = neighbours.Neighbours._candidates

    def counted(*arguments):
        compared.extend(candidates(*arguments))
        return candidates(*arguments)

    monkeypatch.setattr(neighbours.Neighbours, "_candidates", counted)

    def comparisons_per_cell(across):
        cell = '[{ type = "outline", fill = "ivory" }, { type = "text", text = "{{ index % 9 }}", size = 5 }]'
        grid = f'type = "grid", inset = 3, cell = "hex", columns = {across}, rows = {across}, layers = {cell}'
        compared.clear()
        assert printkit.check(load(f"front = [{{ {grid} }}]", "[print]\nbox = false"))["findings"] == []
        return len(compared) / across**2

    # Trying every pair would take four times as many.
    assert 0 < comparisons_per_cell(20) < 2 * comparisons_per_cell(10)
