"""A station's workbook, as the surveyor keeps it, becomes a `Survey`."""
