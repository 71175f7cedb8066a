"""Markdown and Jinja → pages. `rules.make_booklet` adds the covers."""
