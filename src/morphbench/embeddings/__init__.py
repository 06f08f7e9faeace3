"""Training, deriving, storing and loading word vectors."""
