"""The MRP metric beside mtool's recorded time, and Smatch beside `smatch` and `smatchpp`."""

from argparse import Namespace


def run(options: Namespace) -> None:
    from benchmarks import scoring, smatch_speed

    scoring.conformance(options.data / "scoring")
    smatch_speed.compare(options.data)
