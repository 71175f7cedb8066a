"""Finds what would print wrongly on a face, before any paper is spent.

Start with `proofreader.py`. `findings.py` merges what it finds, for people to read.
"""
