"""The shell's built-in commands, and the programs that scripts commonly start."""
