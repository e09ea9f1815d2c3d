"""Test idioms, and what a unit test cannot do for real."""

from aigi_analyzers.knowledge.tables.testing import Testing

TESTING = Testing()
