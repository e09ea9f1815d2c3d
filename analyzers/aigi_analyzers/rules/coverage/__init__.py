"""The rules of coverage, each in the file of its name."""
