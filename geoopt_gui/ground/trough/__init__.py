"""The subsidence trough, by the probability integral method."""
