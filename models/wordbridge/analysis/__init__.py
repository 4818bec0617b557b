"""How words are spelled, matched and taken apart."""
