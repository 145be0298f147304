"""Writes collision data for games that cannot run pixcol."""
