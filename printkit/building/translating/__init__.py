"""The `translate` command's work: the file that a translator fills in, and how much of it is done.

Start with `update.py`.
"""
