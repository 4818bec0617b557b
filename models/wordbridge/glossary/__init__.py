"""The user's own decisions about a pair: the only thing in a store that changes in place."""
