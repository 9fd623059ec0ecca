"""Evidence, read once as lines and records, and the part of it that a model reads for a claim."""
