"""From case histories to a validated model."""
