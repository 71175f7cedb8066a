"""What a language needs: its catalogue, its phrases and each item's translations."""
