"""The game behind `pixcol play`. Only its window needs pygame."""
