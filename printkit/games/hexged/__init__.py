"""The engine of Hexged, in which players match the colours on hexagonal cards.

Start with `variants.py`. The rules of the three variants are in `territory.py`, `blitz.py` and `pyramid.py`,
and in words in docs/reference/games.md.
"""
