"""Many runs: sweeps, experiments and paired statistics."""
