"""Numbers, dates, times and ids, read from text and compared as values."""
