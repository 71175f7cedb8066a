"""Writes the guide that says how to turn a build's files into a game.

Start with `pages.py`.
"""
