"""The conventions of competitive programming, kept apart from the general inference."""
