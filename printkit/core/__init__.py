"""What every other package stands on: errors, limits, files, typed values, templates and workers.

Start with `errors.py`, which says how problems are reported. `files.py` reads a design's files, `units.py`
and `colors.py` parse what people type, and `templating` runs the Jinja in a design's values.
"""
