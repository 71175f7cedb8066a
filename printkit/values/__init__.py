"""Lengths, numbers, colours and cells, as people type them."""
