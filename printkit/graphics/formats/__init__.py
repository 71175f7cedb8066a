"""Pages → files. Only this package knows a file format."""
