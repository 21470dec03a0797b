"""The warm daemon keeps models and vectors loaded. Losing it costs time and nothing else."""
