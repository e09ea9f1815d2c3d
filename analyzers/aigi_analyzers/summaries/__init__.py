"""What is kept of each unit so that sources can be linked without their trees. Plain data."""
