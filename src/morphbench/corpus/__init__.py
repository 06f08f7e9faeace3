"""Raw text to memory-mapped integer arrays."""
