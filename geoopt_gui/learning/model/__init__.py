"""A trained model as plain data, and its predictions."""
