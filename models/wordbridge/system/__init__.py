"""What differs between operating systems. No other code asks whether it runs on Windows.

`posix.py` and `windows.py` have the same names, and `posix.py` says what each is for.
"""

import sys

if sys.platform == "win32":
    from wordbridge.system.windows import *  # noqa: F403
else:
    from wordbridge.system.posix import *  # noqa: F403
