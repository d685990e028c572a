"""From cases and settings to a trained model."""
