"""The language-neutral tree, which front ends build and every analysis reads."""
