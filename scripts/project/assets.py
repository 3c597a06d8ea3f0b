"""Fetch, check and unpack the assets of project.yml.

`spacy project assets` succeeds even if a file is missing or has the wrong checksum, and it cannot
fetch one bank alone.
"""

import gzip
import shutil
import sys
import tarfile
import zlib
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from weasel.cli.assets import fetch_asset
from weasel.util import get_checksum, load_project_config

from spacy_perin.errors import PerinError

from .banks import Bank
from .options import Options

_ARCHIVE = ".tar.gz"


class Asset(NamedTuple):
    path: Path
    url: str | None
    checksum: str | None
    description: str | None

    @property
    def content(self) -> Path:
        """The folder that an archive is unpacked to, or else the file itself."""
        return self.path.with_name(self.path.name.removesuffix(_ARCHIVE))


def assets_of(bank: Bank, data: Path) -> list[Asset]:
    """The assets that hold a bank's files."""
    project = load_project_config(Path(), overrides={"vars.data": "."})
    assets = (
        Asset(data / entry["dest"], *map(entry.get, ("url", "checksum", "description")))
        for entry in project["assets"]
    )
    paths = [data / path for part in bank.parts for path in part.paths]
    if bank.format == "pmb":
        paths += [path.with_name(f"{path.name}.raw") for path in paths]
    return [asset for asset in assets if any(it.is_relative_to(asset.content) for it in paths)]


def download(bank: Bank, options: Options) -> None:
    """Fetch what is missing. A file appears only once it is complete."""
    for asset in assets_of(bank, options.data):
        if asset.url and not (asset.path.exists() or asset.content.exists()):
            print(f"fetching {asset.url}", file=sys.stderr)
            asset.path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=asset.path.parent.resolve()) as folder:
                partial = Path(folder, asset.path.name)
                fetch_asset(Path.cwd(), asset.url, partial)
                if not partial.exists():
                    raise PerinError(f"cannot fetch {asset.url}; save it as {asset.path}")
                partial.replace(asset.path)
    check(bank, options.data)


def check(bank: Bank, data: Path) -> None:
    """Stop at a missing or damaged asset, and unpack archives."""
    for asset in assets_of(bank, data):
        if asset.content != asset.path and asset.content.is_dir():
            continue
        if not asset.path.exists():
            fetch = f"run `spacy project run download . --vars.bank {bank.name}`"
            cure = fetch if asset.url else f"put your copy there ({asset.description})"
            raise PerinError(f"{asset.path} is missing; {cure}, or name a file with --vars.source")
        if asset.checksum and get_checksum(asset.path) != asset.checksum:
            raise PerinError(f"{asset.path} has the wrong checksum; delete it and fetch it again")
        if asset.content != asset.path:
            _unpack(asset.path, asset.content)


def _unpack(archive: Path, target: Path) -> None:
    """Extract the ordinary files of a repository's archive, without its top folder."""
    with TemporaryDirectory(dir=target.parent) as folder:
        partial = Path(folder, target.name)
        partial.mkdir()
        try:
            with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
                for member in tar:
                    names = PurePosixPath(member.name).parts[1:]
                    content = tar.extractfile(member) if member.isfile() else None
                    if content and names and ".." not in names:
                        path = partial.joinpath(*names)
                        path.parent.mkdir(parents=True, exist_ok=True)
                        with path.open("wb") as file:
                            shutil.copyfileobj(content, file)
                stream.read()  # The checksum is at the very end.
        except tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError:
            raise PerinError(f"{archive} is damaged; delete it and fetch it again") from None
        partial.rename(target)
