"""The rules of complexity, each in the file of its name."""
