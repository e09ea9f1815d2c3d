"""What `check` and the hooks pass and fail: ignores, what is new, and the gate itself."""
