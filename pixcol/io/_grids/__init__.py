"""Reads plain grids of cells."""
