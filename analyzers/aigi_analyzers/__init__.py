"""Source text to facts. Internal to aigi-scorer: nothing here is public API."""
