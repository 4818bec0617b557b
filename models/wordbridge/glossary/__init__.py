"""The user's own word on a pair: the only thing in a store that changes in place."""
