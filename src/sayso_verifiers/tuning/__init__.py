"""Trains an adapter. It needs torch, which nothing else in Sayso does."""
