"""Writes pages as PDF, SVG, PNG and other files, and reads other programs' PDFs.

Only this package uses the libraries of those formats. Start with `pdf/writer.py`.
"""
