"""Many runs at once: sweeps, comparisons, tuning, and measurements of impedance."""
