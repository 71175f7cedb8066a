"""A design as the rest of printkit sees it: validated, immutable, with its items."""
