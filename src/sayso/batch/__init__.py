"""Batches of any size: streamed, resumable, and run here or on a Dask cluster. Not a public API."""
