"""How large buffers are, and how long memory lives, where the program manages it by hand."""
