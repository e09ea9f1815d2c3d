"""Go's standard library, and its common web and database frameworks."""
