"""Makes a box for a game's pieces: a tray and a lid, or a tuck box.

Start with `plan.py`, which picks the size. `parts.py` makes the pieces to print.
"""
