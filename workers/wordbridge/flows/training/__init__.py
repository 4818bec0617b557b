"""From two languages and a dictionary to a published version."""
