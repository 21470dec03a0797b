"""Folds of the log into read models and files. All of it can be deleted and rebuilt."""
