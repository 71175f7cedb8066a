"""Turns results into titled tables and sentences, for the terminal and for an HTML page.

Start with `sections.py`.
"""
