"""What training learned, as data that ranks words. It needs NumPy and nothing of torch."""
