"""The core: levels, dealing boards, and the metrics of a board, such as 3BV.

It imports nothing from the rest of the package unless it is asked to, and never pandas, SciPy,
matplotlib or joblib.
"""
