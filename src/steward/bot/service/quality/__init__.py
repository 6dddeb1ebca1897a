"""Whether answers are good, and how they get better: evals, live measures and proposals."""
