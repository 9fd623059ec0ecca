"""What happened in a conversation, in no particular format, and the runs in it."""
