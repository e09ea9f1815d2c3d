"""Whether calls, imports and overrides fit what they name."""
