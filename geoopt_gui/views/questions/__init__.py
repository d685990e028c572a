"""The answers to the questions that follow a prediction, as tables and sentences."""
