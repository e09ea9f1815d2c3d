"""Results as text: one module per format."""
