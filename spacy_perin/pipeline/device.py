"""What `--gpu-id` does."""

import spacy

from spacy_perin.errors import PipelineError


def use_device(gpu_id: int) -> None:
    """A negative id leaves the CPU in use."""
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise PipelineError(f"{error}; install the extra cuda12x or cuda13x") from None
