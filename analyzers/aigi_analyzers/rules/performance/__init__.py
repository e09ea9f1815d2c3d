"""The rules of performance, each in the file of its name."""
