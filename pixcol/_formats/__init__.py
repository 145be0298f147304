"""The readers of level and sprite files, for pixcol.io and the command line."""
