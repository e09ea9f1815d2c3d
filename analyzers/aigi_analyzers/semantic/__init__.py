"""What is true of a source, worked out from its model and its language's knowledge."""
