"""The aiGI loop: layers, what each one sends, how it compares, and whether to go on."""
