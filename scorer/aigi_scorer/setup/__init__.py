"""`init`: each target works out the files that it would change, and keeps what is in them."""
