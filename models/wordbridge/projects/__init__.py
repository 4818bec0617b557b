"""Projects, their bases and their keys."""
