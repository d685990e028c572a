"""From a sheet's cells to a table and its problems."""
