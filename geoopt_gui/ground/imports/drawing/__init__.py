"""A mine plan from a DXF drawing: its layers, what each holds, and the site that they make."""
