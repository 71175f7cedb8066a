"""Sets text: picks fonts, works out direction, shapes words and breaks lines.

Start with `typesetter.py`, which takes a text and a style and returns lines of positioned glyphs.
"""
