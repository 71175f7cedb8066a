"""Reads CSV, XLSX and ODS files as rows of named, typed cells.

Start with `reading.py`. A file becomes a grid (`delimited.py`, `workbook.py`); `header.py` names its columns,
`cells.py` gives them their values, and `rows.py` leaves out what is no piece.
"""
