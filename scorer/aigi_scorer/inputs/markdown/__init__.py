"""Where the blocks of a markdown text are. Knows nothing of what they mean."""
