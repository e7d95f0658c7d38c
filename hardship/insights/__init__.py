"""Patterns, segments and the grade forecast. None of them is an input to need."""
