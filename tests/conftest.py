import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus_dir():
    """The folder of real graphbanks named by SPACY_PERIN_DATA; tests skip without it."""
    folder = os.environ.get("SPACY_PERIN_DATA")
    if not folder:
        pytest.skip("set SPACY_PERIN_DATA to run the corpus tests")
    return Path(folder).resolve()
