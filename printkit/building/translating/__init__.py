"""The file that a translator fills in, and how far each language has come."""
