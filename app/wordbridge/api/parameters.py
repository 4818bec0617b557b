"""Query parameters that several routes take."""

from typing import Annotated

from fastapi import Path, Query

from wordbridge import limits
from wordbridge.retrieval.rules import Rule
from wordbridge.store.home import NAME_PATTERN
from wordbridge.term_kinds import KIND_HELP, KindChoice

_NAME = f"^{NAME_PATTERN}$"

Source = Annotated[str, Query(pattern=_NAME, description="The source language.", examples=["en"])]
Target = Annotated[str, Query(pattern=_NAME, description="The target language.", examples=["ru"])]
Targets = Annotated[
    str,
    Query(
        pattern=f"^{NAME_PATTERN}(,{NAME_PATTERN}){{0,49}}$",
        description="The target language, or several, as in `de,es,ru`.",
        examples=["ru"],
    ),
]
Lang = Annotated[str, Query(pattern=_NAME, examples=["en"])]
Partner = Annotated[
    str | None, Query(pattern=_NAME, description="The other language, where several pairs have documents in `lang`.")
]
QueryWord = Annotated[str, Query(max_length=limits.WORD_LENGTH, examples=["cat"])]
OptionalWord = Annotated[str | None, Query(max_length=limits.WORD_LENGTH)]
K = Annotated[int, Query(ge=1, le=limits.K, description="How many results.")]
Retrieval = Annotated[Rule | None, Query(description="A rule's plain ranking, in place of the default answer.")]
Encoding = Annotated[str, Query(pattern=r"^[A-Za-z0-9_-]{1,32}$", description="The text encoding of the file.")]

Offset = Annotated[int, Query(ge=0, le=10**7)]
Label = Annotated[str, Query(max_length=200, description="What messages call the file. It is never used as a path.")]
Name = Annotated[str, Path(pattern=_NAME)]

BINARY = {"schema": {"type": "string", "format": "binary"}}
FILE_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": BINARY}}}
TermKind = Annotated[KindChoice, Query(description=KIND_HELP)]
