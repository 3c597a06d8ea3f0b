"""Any graphs in MRP form, such as opinions or events. The training data decides their shape."""

from spacy_perin.frameworks.framework import Framework, frameworks
from spacy_perin.frameworks.linking import link_freely


@frameworks.register("generic")
def generic() -> Framework:
    return Framework(
        name=None,
        flavor=None,
        anchoring=None,
        splits_tokens=True,
        separators=("", " ", "_", "-"),
        many_tops=True,
        may_be_empty=True,
        link=link_freely,
    )
