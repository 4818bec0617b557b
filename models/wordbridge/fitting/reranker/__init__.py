"""Examples from cross-validation, and the networks and regressions that learn from them."""
