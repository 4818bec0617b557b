"""Finds what stands in running text and is in no language: addresses, and the placeholders of programs."""

import re

import regex

_PLACEHOLDER = r"""
    (?<!\d) % (?:
        [A-Z][A-Z_\d]{2,40} %? | \w{2,40} % (?![sd(\d]) | \{\w+}                   # %NAME, %name%, %{name}
      | (?: \(\w+\) | \d\$ )? [-+\#0]? (?:\d{1,2}|\*)? (?:\.(?:\d{1,2}|\*))? (?: (?:ll?|z)? [diux] | [scfgpr@] )
      | L? \d (?!\d) )                                                             # %1
    | \{\{ [^{}]{1,60} }} | \$? \{ [\w.\[\]$]{0,60} (?: [:!,][^{}]{1,30} )? }      # {{name}}, {name}, {0:.2f}
    | \$\(\w{1,40}\) | \$[A-Za-z_]\w{0,40}\$ | \$[A-Za-z_][A-Za-z_\d]{2,40}
"""
# Chinese and Japanese put no space after an address.
_IN_ADDRESS = r"""[^\s<>"«»“”\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\u3000-\u303f\uff00-\uffef]"""
_REST = rf"{_IN_ADDRESS}*(?<![.,;:!?')\]])"
_ADDRESS = rf"""
    (?<![a-zA-Z\d.+-]) (?: [a-z][a-z\d+.-]{{1,15}}:// | www\. ) {_REST}
    | (?<![a-zA-Z\d_.+-]) (?:mailto:)? [a-zA-Z\d_.+-]{{1,64}} @ [a-zA-Z\d-]+ (?:\.[a-zA-Z\d-]+)+
    | (?<![a-zA-Z\d_.-]) (?:[a-z\d-]{{1,63}}\.){{1,5}}
        (?: (?:com|org|net|edu|gov|int|io)\b | [a-z]{{2}}(?=/) ) (?:/{_REST})?
"""
PLACEHOLDER = re.compile(_PLACEHOLDER, re.VERBOSE)
LITERAL = regex.compile(f"{_ADDRESS}|{_PLACEHOLDER}", regex.VERBOSE)
