"""Puts pieces on sheets of paper, with their backs, bleed and cut marks.

Start with `sheet.py`. `packing.py` decides how many pieces fit, `box` makes a box for them, and
`calibration.py` measures a printer.
"""
