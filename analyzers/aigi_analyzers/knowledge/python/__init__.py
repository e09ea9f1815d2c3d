"""Python's standard library and its common frameworks."""
