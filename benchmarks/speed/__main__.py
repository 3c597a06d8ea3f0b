"""Every speed figure beside its yardstick, in CPU time on one thread.

    python -m benchmarks.speed DATA [PART...] [--model PIPELINE GRAPH_FILE]...

DATA holds `eds/` and `scoring/`. Each part runs in a process of its own.
"""

import argparse
import importlib
import multiprocessing
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

PARTS = ("bundled", "published", "scorers", "commands", "interfaces", "scale")


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument(
        "--model", nargs=2, action="append", default=[], help="one more for `interfaces`"
    )
    options = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    print(f"{cpu_name()}, PyTorch {version('torch')}", flush=True)
    for part in options.parts or PARTS:
        run = importlib.import_module(f"benchmarks.speed.{part}").run
        print(f"\n{part}", flush=True)
        process = multiprocessing.get_context("spawn").Process(target=run, args=(options,))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(process.exitcode)


if __name__ == "__main__":
    main()
