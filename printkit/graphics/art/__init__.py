"""A design's pictures, as scene nodes."""
