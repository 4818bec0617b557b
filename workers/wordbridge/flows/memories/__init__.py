"""From a pair's documents to its memory: adding documents, taking them out, and publishing the result."""
