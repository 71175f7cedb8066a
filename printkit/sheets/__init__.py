"""Puts pieces on sheets of paper, with their backs, bleed and cut marks.

Start with `sheet.py`, which turns `pieces.py`'s pieces into pages under the choices in `options.py`.
`packing.py` decides how many pieces fit, and `marks.py` and `footer.py` draw what stands beside them.
`machines.py` and `cut_lines.py` serve cutting machines, and `imposition.py` orders a booklet's pages.
`box` makes a box for the pieces. `calibration.py` measures a printer, and `printers.py` keeps the result.
"""
