"""A bot goes on without a slow write, and the demo without a slow answer. No test is to depend on a machine's speed.

Run as a script, this is the `blether` command with those waits made long.
"""

import sys

from blether.chat import services, write_buffer
from blether.cli import main

SECONDS = 60
WAITS = [(write_buffer, "PATIENCE_SECONDS"), (services, "PATIENCE_SECONDS"), (write_buffer, "_STUCK_SECONDS")]

if __name__ == "__main__":
    if sys.argv[1] == "demo":
        from blether import demo

        WAITS += [(demo, "_PATIENCE_SECONDS"), (demo, "_ANSWER_SECONDS")]
    for module, name in WAITS:
        assert hasattr(module, name), name
        setattr(module, name, SECONDS)
    main()
