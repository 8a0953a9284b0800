"""An IPython extension through which a running kernel learns that it may use more cores.

joblib reads its limit from the environment at each parallel call, so a long cell gains cores as it goes.
"""

import os
import time
from pathlib import Path
from threading import Thread

FILE_VARIABLE = "FRACTUREBOOK_SHARE"  # names a file with a byte for each core, which cannot be read half written
LIMIT_VARIABLE = "LOKY_MAX_CPU_COUNT"
SECONDS_BETWEEN_LOOKS = 0.5


def load_ipython_extension(shell: object) -> None:
    Thread(target=_follow, args=[Path(os.environ[FILE_VARIABLE])], daemon=True).start()


def _follow(share: Path) -> None:
    while True:
        cores = str(share.stat().st_size)
        if cores != os.environ[LIMIT_VARIABLE]:
            os.environ[LIMIT_VARIABLE] = cores
        time.sleep(SECONDS_BETWEEN_LOOKS)
