"""The same file, function or finding in two versions of some code.

`pairing` is the matcher. The others say what counts as the same, for what each has to go by: the
fingerprints of a baseline or a commit, the snapshots of two layers, or the blocks of an answer.
"""
