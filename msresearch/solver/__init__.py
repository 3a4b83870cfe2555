"""An exact solver: probabilities, deductions and whole games."""
