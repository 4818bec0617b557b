"""Stated limits, each set above real use."""

WORD_LENGTH = 256
K = 1000
DIMENSIONS = 8192
VECTOR_LINE_BYTES = 2**20
TABLE_FILE_BYTES = 2**27
