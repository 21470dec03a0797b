"""Figures about recall and spend, from a journal's records wherever they were read."""
