"""One function for each kind of sketch."""
