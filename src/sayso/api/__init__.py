"""The functions behind the names at the root of `sayso`."""
