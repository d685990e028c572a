"""Appending cases and reloading the file, with all that the user has decided kept."""
