"""From files and texts to their facts: gathering, batching and workers."""
