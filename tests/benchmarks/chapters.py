from functools import partial

import waits

lines = partial(waits.lines, waits.chapters)
