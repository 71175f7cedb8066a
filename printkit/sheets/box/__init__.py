"""Makes a box for a game's pieces: a tray and a lid, or a tuck box.

Start with `plan.py`, which picks the size. `net.py` lays each half flat, `parts.py` makes the pieces
to print, and `art.py` draws them, or `own_art.py` from the design's layers.
`tuck.py` does all that for a tuck box.
"""
