"""From running text to a language: its terms, their vectors, and the words around them."""
