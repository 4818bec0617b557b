"""The `wordbridge` command. Heavy libraries are imported inside the commands that need them."""

import gc

# The imports make many objects that all stay, and collecting among them would slow the start of every command.
gc.set_threshold(50_000)
