"""Reads a design's folder into a `Design`, which is validated and never changed.

Start with `model.py`, the result, and `loading.py`, which makes it. `schema.py` declares the keys of
`design.toml`, and `components.py` reads each component. There a row of a table (`tables`) becomes a record
in `sources.py`, gets its fields in `fields.py`, and is then an item of `items.py`.

To read a design, call `printkit.faces.loading.load`, which checks its layers too.
"""
