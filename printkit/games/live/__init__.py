"""Games that people play: at a terminal or at the page's table, saved, taken back and reported on.

Start with `record.py`, since a game is its record. `game.py` plays one on a thread of its own for the page,
`terminal.py` plays one in words, and `report.py` is `simulate --records`.
"""
