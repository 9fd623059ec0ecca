"""Bytes to rows: files, folders and standard input."""
