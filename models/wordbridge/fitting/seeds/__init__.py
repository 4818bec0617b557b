"""The pairs that maps are fitted on: those given, their outliers and folds, and those that are induced."""
