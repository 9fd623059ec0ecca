"""Plain text, read one way for everyone."""
