"""Reads a design's folder into a `Design`, which is validated and never changed.

Start with `model.py`, the result, and `loading.py`, which makes it. `schema.py` declares the keys of
`design.toml`. A row of a table is read by `tables`, and becomes an item in `items.py`.
"""
