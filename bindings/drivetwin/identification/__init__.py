"""Drive parameters from measurements: bench procedures, and fits of the twin itself."""
