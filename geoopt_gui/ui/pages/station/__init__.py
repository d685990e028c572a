"""The Stations page."""
