"""The rules of security, each in the file of its name."""
