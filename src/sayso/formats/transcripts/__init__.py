"""One reader for each provider or framework: messages to events."""
