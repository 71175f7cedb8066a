"""A printer's test sheet, its readings and the profile that they give."""
