"""Reads SVG as drawing programs save it.

Start with `reading.py`. `tree.py` parses the file, and `builder.py` turns its elements into scene nodes.
"""
