"""What stands above the mine, and what the trough does to it."""
