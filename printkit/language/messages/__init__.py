"""A design's texts as messages for a translator, and their translations as templates again."""
