"""A design's own rules: one function in `game.py`. docs/playtesting.md describes them."""
