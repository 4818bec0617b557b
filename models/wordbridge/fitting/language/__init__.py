"""What depends on one language alone, whatever the other language and the dictionary."""
