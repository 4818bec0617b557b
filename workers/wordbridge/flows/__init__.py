"""One module or package for each flow that a worker runs."""
