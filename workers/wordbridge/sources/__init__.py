"""Inputs that come from outside: public downloads and the word encoder."""
