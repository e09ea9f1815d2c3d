"""What the standard libraries do, by the operations that the tables name."""
