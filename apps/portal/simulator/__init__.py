"""An invented campus, written as the export files that an office would have.

It serves the demo, tests and speed benchmarks. It says nothing about accuracy.
"""

from .files import CampusFiles, write_campus

__all__ = ["CampusFiles", "write_campus"]
