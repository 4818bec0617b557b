"""All that is known of how languages are written. `analyzer.py` is the way in, and `languages.py` has the facts."""
