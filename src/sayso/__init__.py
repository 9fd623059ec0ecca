"""Sayso checks whether evidence supports what a model said."""
