"""How good a model is, and what drives it."""
