"""Results as titled tables, for the terminal and for a page."""
