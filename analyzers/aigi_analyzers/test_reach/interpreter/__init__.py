"""An abstract interpreter of `instructions`. Nothing is executed.

Constants are folded where they are known, and each branch has a chance where they are not. An
operation on values that it does not fit gives an unknown value, or the program's own error.
"""
