"""Makes the files of a build, with one module for each kind of file.

Start with `registry.py`, which lists the formats and what writes each.
"""
