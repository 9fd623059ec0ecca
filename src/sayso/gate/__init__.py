"""The answer gate: how much of an agent's answer may be shown."""
