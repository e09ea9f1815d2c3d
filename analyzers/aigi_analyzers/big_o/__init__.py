"""What code costs in time and space: a summary of each function, and their linking."""
