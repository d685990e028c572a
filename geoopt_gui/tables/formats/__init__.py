"""From a file, pasted text or a DataFrame to a sheet of cells."""
