"""Turns the layers of a design into scene nodes.

Start with `base.py`, which says what a type of layer is, and `painter.py`, which draws one. A new type is a
class in `types`, listed in `registry.py`.
"""
