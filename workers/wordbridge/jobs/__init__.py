"""Work that outlasts a request: its records, its uploads, and the two ways to run it."""
