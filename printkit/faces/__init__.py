"""A design in one language → the faces of its pieces, and pictures of them on a table."""
