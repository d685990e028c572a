"""The chapters on ground movement."""
