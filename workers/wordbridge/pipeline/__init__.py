"""The stages of adding a language and of building a pair."""
