"""The questions that follow a prediction."""
