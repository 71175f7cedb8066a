"""Sets a design's rules, written in Markdown and Jinja, as the pages of a booklet or as one HTML file.

Start with `rules.py`. The template is run and parsed into blocks (`manuscript.py`), the blocks are set as
slices (`flow.py`), and the slices are shared among pages (`pagination.py`). `layout.py` repeats the last two
steps until the printed page numbers are true. `web_page.py` writes the same blocks as HTML.
"""
