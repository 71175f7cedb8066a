"""Drawing that knows nothing of games: geometry, text, pictures and file formats.

Start with `scene.py`, the few kinds of node that every face and page is made of. `text` and `art` make such
nodes from words and picture files, and `formats` writes them as PDF, SVG and PNG.
"""
