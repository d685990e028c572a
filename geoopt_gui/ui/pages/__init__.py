"""The window's pages. Each is imported and built on its first visit."""
