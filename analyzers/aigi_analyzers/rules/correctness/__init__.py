"""The rules of correctness, each in the file of its name."""
