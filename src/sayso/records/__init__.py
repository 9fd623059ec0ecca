"""The verifier port and the record of what a verifier said."""
