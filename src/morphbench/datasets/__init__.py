"""Task data: read, split and analysed once, for all embeddings."""
