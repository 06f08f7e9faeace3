"""The tasks. Each takes vectors of analysed tokens, and gives one outcome per test item."""
