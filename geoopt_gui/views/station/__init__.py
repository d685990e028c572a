"""An observation station and its back-analysis, as tables and sentences."""
