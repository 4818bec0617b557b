"""Rewrites the syntax of programs' messages, so that only their text reads as words."""

import re

# Each of these becomes `{name}`, which the analyser knows as a placeholder.
_NAMED = re.compile(
    r"""%(?:\d+\$)?\#@(\w{1,60})@                               # Apple
      | \$t\(([\w.:-]{1,200})(?:,[^()]{0,200})?\)               # i18next
      | (?<!\{)\{\ *(?:[$-]|(?<=\ )(?=\w+\ +}))([\w.-]{1,60})\ *}  # Fluent
      | %<(\w{1,60})>[-+\#0-9.]{0,6}[a-z]                       # Ruby
      | (?<!\w)@(?:\.[a-z]+)?:([\w.-]{0,200}\w)                 # Vue""",
    re.VERBOSE,
)
_MAY_HAVE_SYNTAX = re.compile(r"[{@]|\$t|%<")
_CHOICE = re.compile(r"\{\s*[\w.]+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\s*\d+)?\s*[\w=-]+\s*\{")
_NEXT_BRANCH = re.compile(r"}\s*[\w=-]+\s*\{")
_LAST_BRANCH = re.compile(r"}\s*}")
_BRACE = re.compile("[{}]")


def plain_message(text: str) -> str:
    """Returns a message with named placeholders as `{name}`, and with ICU's branches one after the other."""
    if not _MAY_HAVE_SYNTAX.search(text):
        return text
    return _NAMED.sub(_in_braces, _without_choices(text) if _CHOICE.search(text) else text)


def _in_braces(found: re.Match[str]) -> str:
    return "{" + re.sub("[:-]", "_", found[found.lastindex or 0])[:60] + "}"


def _without_choices(text: str) -> str:
    """Turns `{n, plural, one {# file} other {# files}}` into `# file … # files …`."""
    pieces, place = [], 0
    are_branches: list[bool] = []  # For each brace that is open.
    while brace := _BRACE.search(text, place):
        start = brace.start()
        piece, end = brace[0], brace.end()
        if choice := _CHOICE.match(text, start):
            are_branches.append(True)
            piece, end = " ", choice.end()
        elif piece == "{":
            are_branches.append(False)
        elif are_branches and are_branches.pop():
            if following := _NEXT_BRANCH.match(text, start):
                are_branches.append(True)
            if border := following or _LAST_BRANCH.match(text, start):
                piece, end = " … ", border.end()
        pieces += [text[place:start], piece]
        place = end
    return "".join([*pieces, text[place:]])
