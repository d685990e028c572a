"""The tabs that follow an answer."""
