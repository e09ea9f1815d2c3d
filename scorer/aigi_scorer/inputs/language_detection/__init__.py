"""Which language a block is in, by its hints, its content and the grammars."""
