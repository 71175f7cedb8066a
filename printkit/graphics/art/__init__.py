"""Reads a design's SVG and bitmap files as scene nodes.

Start with `loading.py`, which reads one file. `library.py` prepares a design's files ahead of need.
"""
