"""Ground movement as tables and sentences."""
