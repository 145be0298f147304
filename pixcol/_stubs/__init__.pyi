"""The types and docstrings of the C extension, by subject. pixcol/_core.pyi gathers them."""
