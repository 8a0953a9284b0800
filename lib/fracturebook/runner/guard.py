"""A script that ends a kernel and its workers once its own input closes.

The command holds the other end of that pipe, and the system closes it however the command ends, even by SIGKILL.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

if __name__ == "__main__":
    kernel = sys.argv[1]
    sys.stdin.buffer.read()
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", kernel], capture_output=True)
    else:
        # A kernel leads its own process group. joblib's tracker outlives SIGTERM to delete the arrays that it shared.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(int(kernel), signal.SIGTERM)
