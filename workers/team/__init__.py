"""A team knowledge base in git: sharing notes to it, and recalling from it."""
