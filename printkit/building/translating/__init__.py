"""The `translate` command's work: the file that a translator fills in, and how much of it is done.

Start with `update.py`. `merging.py` brings a PO file up to date, `spreadsheet.py` does the same for a
workbook, and `report.py` says what is missing or stale.
"""
