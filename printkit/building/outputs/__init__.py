"""What a build makes, one module for each kind of file."""
