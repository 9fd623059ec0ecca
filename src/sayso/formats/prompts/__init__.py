"""What in a prompt is evidence: the material that it hands over, and not its worked examples."""
