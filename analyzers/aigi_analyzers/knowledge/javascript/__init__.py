"""The browser, Node.js and their common frameworks."""
