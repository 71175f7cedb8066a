"""Writes the guide, which puts a copy's plan into words and pictures.

Start with `pages.py`, which gathers the sections: `easier.py`, `printing.py`, `cutting.py` and `boxing.py`.
`wording.py` gives them their phrases, and `diagrams.py` their pictures.
"""
