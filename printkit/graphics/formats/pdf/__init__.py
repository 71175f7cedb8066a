"""Writes PDF files.

Start with `writer.py`. `painter.py` turns scene nodes into drawing commands.
"""
