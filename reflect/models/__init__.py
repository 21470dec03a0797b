"""The embedding model and the cross-encoder, in this process or in the warm daemon."""
