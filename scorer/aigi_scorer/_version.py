"""The numbers of this release."""

__version__ = "0.1.0"
# Layers that were measured under two of these are never compared. It goes up with any change to a
# score or a finding: `tests/golden` refuses new reports under the old number.
SCORING_VERSION = 5
