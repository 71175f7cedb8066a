"""Reads a design's folder into a `Design`, which is validated and never changed.

Start with `model.py`, the result, and `loading.py`, which makes it. `schema.py` declares the keys of
`design.toml`. A row becomes a record in `sources.py`, gets its fields in `fields.py`, and is then an item
of `items.py`.
"""
