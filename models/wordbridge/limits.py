"""Stated limits, each set above real use."""

WORD_LENGTH = 256
K = 1000
DIMENSIONS = 8192
VECTOR_LINE_BYTES = 2**20
TABLE_FILE_BYTES = 2**27
TABLE_ROWS = 3_000_000
NOTE_LENGTH = 2000
# An entry's other columns: how many, and the longest value, which a spreadsheet's cell can still hold.
FIELDS, FIELD_LENGTH = 120, 30_000

DOCUMENT_BYTES = 2**28
# What the reading of one document may take, unless the user allows more.
DOCUMENT_SECONDS, DOCUMENT_MEGABYTES = 60, 1000
PARAGRAPH_LETTERS = 2**20
# Fewer words show too few contexts to match terms by. The most terms bounds the memory and the time of training.
TEXT_WORDS, TEXT_TERMS = 5000, 60_000
TEXT_UPLOADS = 10_000
EXTRACTED_TERMS = 500
# Up to this size every search is exact. Models are fitted on this many words, and on the seeds.
EXACT_WORDS = 200_000

DEFAULT_WORDS = 200_000
WORDS = 10_000_000
BATCH_WORDS = 100_000
BATCH_TRANSLATIONS = 1_000_000
BATCH_SEARCHES = 10_000
BODY_BYTES = 2**23
# A table that a server reads itself, once unpacked, and the entries that it is sent to write into a file.
SERVED_TABLE_BYTES, SERVED_TABLE_ROWS = 2**25, 250_000
EXPORT_BODY_BYTES = 2**25
SPACE_MEMBERS = 64
GLOSSARY_CHANGES = 100_000
# One side of a segment that is checked, and a query that is expanded.
SEGMENT_LETTERS, QUERY_LETTERS = 100_000, 1000
# What one request may send to be annotated or checked, and get back. Two texts take longer, since they are aligned.
SERVED_TEXT_LETTERS, SERVED_SEGMENTS, SERVED_SENTENCES = 4_000_000, 50_000, 20_000
# A text in which a server translates every word, and how many translations each word gets by default.
EVERY_WORD_LETTERS, EVERY_WORD_K = 100_000, 3
# How many segments a consistency report shows for each variant, by default.
VARIANT_EXAMPLES = 3
FINDINGS_BYTES, NEW_TERMS = 2**27, 1000


def unpacked_bytes(uploaded_bytes: int) -> int:
    """Returns how many bytes a compressed upload may unpack to. Real vector files pack about three to one."""
    return max(2**24, 50 * uploaded_bytes)
