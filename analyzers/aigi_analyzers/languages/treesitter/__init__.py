"""What the front ends on tree-sitter grammars share."""
