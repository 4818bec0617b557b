"""A folder of immutable versions, each named by a pointer that is switched atomically."""
