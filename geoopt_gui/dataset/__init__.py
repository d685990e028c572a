"""From a table and its columns' roles to cases."""
