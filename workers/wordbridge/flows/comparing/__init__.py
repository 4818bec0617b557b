"""Studies that train without publishing."""
