"""What would print wrongly, found before any paper is spent."""
