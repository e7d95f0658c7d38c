"""Backups of the database and the data folder, which open on either database and in every later version."""
