"""Observation stations, and the parameters that they give."""
