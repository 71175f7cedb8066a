"""The shapes that a component's pieces can have.

Start with `base.py`. A new shape is a subclass of its `PieceShape`, listed in `registry.py`.
"""
