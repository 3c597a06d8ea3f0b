"""Run steps of project.yml on a graphbank.

Usage: python -m scripts.project [OPTIONS] BANK STEP...
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from spacy_perin.errors import PerinError

from . import am, assets, bundled, corpus, model
from .banks import BANKS, Bank
from .options import Options, parse_overrides

DATA_STEPS = {"download": assets.download, "convert": corpus.convert, "split": corpus.split}
MODEL_STEPS = {"train": model.train, "evaluate": model.evaluate, "package": model.package}
STEPS: dict[str, Callable[[Bank, Options], None]] = {**DATA_STEPS, **MODEL_STEPS}
OWN_STEPS = {am.BANK.name: am.STEPS, bundled.BANK.name: bundled.STEPS}


def main(arguments: Sequence[str] | None = None) -> None:
    """A user's mistake is one line on standard error, and status 1."""
    try:
        values = vars(_parser().parse_args(arguments))
        name, steps = values.pop("bank"), values.pop("steps")
        banks = BANKS | {bank.name: bank for bank in (am.BANK, bundled.BANK)}
        if name not in banks:
            raise PerinError(f"there is no bank {name!r}; choose from {', '.join(banks)}")
        bank, options = banks[name], Options(**values)
        known = STEPS | OWN_STEPS.get(name, {})
        if unknown := [step for step in steps if step not in known]:
            owner = next(bank for bank, own in OWN_STEPS.items() if unknown[0] in own)
            raise PerinError(f"only the bank {owner} has the step {unknown[0]}")
        if bank.members and (options.source or options.splits):
            members = " and ".join(member.name for member in bank.members)
            raise PerinError(f"{name} takes no source or splits; prepare {members} one by one")
        for step in steps:
            for each in bank.corpora if step in DATA_STEPS else [bank]:
                print(f"{each.name}: {step}", file=sys.stderr)
                known[step](each, options)
    except PerinError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {f'{error.filename}: {error.strerror}' if error.filename else error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m scripts.project",
        description="The options are the variables of project.yml.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("bank")
    parser.add_argument("steps", nargs="+", choices=STEPS | am.STEPS | bundled.STEPS)
    parser.add_argument("--data", type=lambda name: Path(name).expanduser())
    for option in ("--source", "--text", "--splits", "--config"):
        parser.add_argument(option, type=lambda name: Path(name).expanduser() if name else None)
    parser.add_argument("--skip-broken", type=lambda word: word.lower() in ("true", "yes", "1"))
    parser.add_argument("--overrides", type=parse_overrides)
    parser.add_argument("--gpu-id", type=int)
    parser.add_argument("--version")
    parser.add_argument("--build", choices=("sdist", "wheel", "none"))
    parser.add_argument("--trees", choices=("plain", "normalized"))
    parser.add_argument("--target-size", type=int)
    return parser


if __name__ == "__main__":
    main()
