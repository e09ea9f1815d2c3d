"""What users give us, turned into pieces of code."""
