"""The roster and staff imports, and what other imports of students share with them."""
