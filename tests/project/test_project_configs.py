from pathlib import Path

import pytest
from spacy.schemas import ConfigSchemaTraining, validate_init_settings
from spacy.util import load_config, load_model_from_config, registry, resolve_dot_names

CONFIGS = sorted((Path(__file__).parents[2] / "configs").glob("*.cfg"))
each_config = pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)


@each_config
def test_config_resolves(path):
    config = load_config(path)
    nlp = load_model_from_config(config, auto_fill=True)
    values = config.interpolate()
    for name, settings in registry.resolve(values["initialize"])["components"].items():
        validate_init_settings(nlp.get_pipe(name).initialize, settings, name=name)
    registry.resolve(values["training"], schema=ConfigSchemaTraining)
    resolve_dot_names(values, ["corpora.train", "corpora.dev"])


@each_config
def test_default_paths_are_where_the_project_puts_the_data(path, script):
    banks, options = script("banks").BANKS, script("options").Options()
    bank = banks.get(path.stem) or banks.get(path.stem.partition("-")[0])
    if bank is None:
        pytest.skip("no workflow trains with this config")
    paths = load_config(path)["paths"]
    for split in ("train", "dev"):
        expected = [options.file(corpus, split).as_posix() for corpus in bank.corpora]
        assert paths[split] == (expected if bank.members else expected[0])


def test_each_bank_has_a_config_that_takes_its_overrides(project, script):
    for bank in script("banks").BANKS.values():
        config = load_config(f"configs/{bank.config or bank.name}.cfg", dict(bank.overrides))
        if not bank.members:
            languages = {"eng": "en", "deu": "de", "ces": "cs", "zho": "zh", None: "en"}
            assert config["nlp"]["lang"] == languages[bank.language]
