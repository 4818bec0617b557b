"""The routes, by subject. A function's name is its operation id in generated clients."""
