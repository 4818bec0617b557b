"""Numerical building blocks in torch, for a CPU or a GPU."""
