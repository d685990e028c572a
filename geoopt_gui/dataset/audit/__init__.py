"""What the user should know about a dataset, or must settle, before training on it."""
