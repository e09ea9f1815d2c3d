"""Where data from outside goes: a summary of each function, and their linking."""
