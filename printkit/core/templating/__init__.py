"""Runs the Jinja templates in a design, in a sandbox and with a budget for each run.

Start with `templates.py`.
"""
