"""Make fragments and edits parse, without repairing what is really wrong with them."""
