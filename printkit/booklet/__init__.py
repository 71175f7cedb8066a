"""Sets a design's rules, written in Markdown and Jinja, as the pages of a booklet.

Start with `rules.py`. The text is parsed into blocks (`manuscript.py`), set as slices (`flow.py`) and broken
into pages (`pagination.py`).
"""
