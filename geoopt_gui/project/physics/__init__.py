"""A model, held against the classical check and the trends that physics expects."""
