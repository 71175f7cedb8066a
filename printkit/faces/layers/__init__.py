"""Turns the layers of a design into scene nodes.

Start with `base.py`, which says what a type of layer is. A new type is a class in `types`, listed in
`registry.py`. `definitions.py` reads a layer's table, and `painter.py` draws it on each piece. A type
gets its keys from `reader.py` and its box from `positions.py`. The painter returns the nodes and the
findings together, as a `LayerResult`.
"""
