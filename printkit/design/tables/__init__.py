"""Reads CSV, XLSX and ODS files as rows of named, typed cells.

Start with `reading.py`.
"""
