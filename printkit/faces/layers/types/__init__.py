"""The types of layer, one class for each. `printkit.faces.layers.registry` lists them.

Start with `shapes.py`, which has the simplest.
"""
