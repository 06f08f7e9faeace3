"""How large an input may be. Each limit is far above real data, and config/README.md states it."""

MAX_FORM = 10_000
"""Characters in a token of a file that comes tokenised. Running text is cut instead."""
MAX_ROWS = 10_000
"""Tokens in a sentence of a file that comes tokenised."""
MAX_SECTION_PAIRS = 1000
"""Word pairs in a section of an analogy file. The question count is about its square."""
MAX_RECORD = 64 << 20
"""Characters in a line, a cell or a document that is read whole. A line of running text has no limit."""
MAX_PAGE = 16 << 20
"""Bytes in a page of a Wikipedia dump. MediaWiki itself allows 2 MiB of text."""
MAX_EXPANSION = 200
"""How many times its stored size a file may unpack to, once it is past `FREE_EXPANSION` bytes."""
FREE_EXPANSION = 256 << 20
