"""The methods that learn a map. Each module has one function, `fit(problem) -> Map`."""
