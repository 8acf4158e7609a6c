"""The mathematics, in NumPy and SciPy only.

The textbook's chapter is in `losses`, `penalties`, `objective` and `optimisers`, in that order.
"""
