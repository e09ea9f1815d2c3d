"""One front end per language."""
