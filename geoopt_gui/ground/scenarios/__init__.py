"""Other ways to mine a plan: their panels, their comparison, and the search for a safe one."""
