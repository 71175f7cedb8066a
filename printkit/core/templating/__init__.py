"""Jinja in a sandbox, with a budget for each run."""
