"""What the supplied tests run, and how much of that they check."""
