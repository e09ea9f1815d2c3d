"""What the language does with values: members, items, operators, variables and calls."""
