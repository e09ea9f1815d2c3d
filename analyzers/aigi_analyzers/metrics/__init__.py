"""Figures for one unit of code, each written once for every language."""
