"""Fonts, direction, shaping, line breaking → positioned glyphs."""
