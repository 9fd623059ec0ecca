"""Evidence and claims, read into the facts and statements that `rules` and `local` compare."""
