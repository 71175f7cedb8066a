"""Draws the front and back of each piece as scene nodes, and checks that they will print well.

Start with `drawing.py`, which draws a component's layers for each item. `layers` holds the types of layer,
and `proofing` inspects what was drawn. `loading.py` has `load`, which reads a design and checks its layers.
"""
