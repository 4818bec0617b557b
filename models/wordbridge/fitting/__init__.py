"""Learns a `PairModel`, in torch."""
