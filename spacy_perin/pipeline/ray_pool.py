"""All that knows Ray: a connection, and a pool of workers that outlives the death of any."""

import logging
import os
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from spacy_perin.errors import PerinError, PipelineError

_RETRIES = 5  # Ray's default is to retry for ever, even an item that kills every worker.
# Despite its name, the first keeps Ray on loopback on any system.
_PRIVATE = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


def require_ray() -> None:
    try:
        import ray.data  # noqa: F401
    except ImportError:
        raise PipelineError("Ray Data is missing; run pip install 'spacy-perin[ray]'") from None


@contextmanager
def connection(address: str | None = None, cpus: int | None = None) -> Iterator[None]:
    """To the cluster at `address`, or to a private instance. One that is open is used as it is."""
    import ray.data

    with ExitStack() as stack:
        if not ray.is_initialized():
            stack.callback(ray.shutdown)
            logger = logging.getLogger("ray.data")
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.ERROR)
            if address is None:
                _start_private(cpus)
            else:
                _join(address)
        yield


def run[T](
    task: Callable[[str], T],
    items: Sequence[str],
    *,
    workers: int | None,
    gpus: float,
    address: str | None,
) -> Iterator[T]:
    """The task's result for each item, in any order. Each worker keeps one copy of `task`.

    The item of a worker that dies is done again, so doing it twice must be harmless.
    """
    import ray.data

    is_private = address is None and not ray.is_initialized()
    with connection(address, workers):
        resources = ray.cluster_resources()
        room = resources.get("CPU", 0)
        if gpus:
            room = min(room, resources.get("GPU", 0) / gpus)
        size = min(workers or max(1, int(room)), len(items))
        if is_private and size > room:  # Ray would wait for them, since a cluster may grow.
            raise PipelineError("This machine has too few GPUs; lower --workers or --gpus.")
        dataset: ray.data.Dataset = ray.data.from_items(list(items), override_num_blocks=len(items))
        dataset.context.enable_progress_bars = False
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "`ray_remote_args`")  # Nothing else limits retries.
            dataset = dataset.map(
                _Worker,
                fn_constructor_args=[task],
                compute=ray.data.ActorPoolStrategy(size=size, max_tasks_in_flight_per_actor=1),
                num_cpus=1,
                num_gpus=gpus,
                max_task_retries=_RETRIES,
            )
        try:
            for row in dataset.iter_rows():
                if isinstance(result := pickle.loads(row["result"]), Exception):
                    raise result
                yield result
        except ray.exceptions.RayActorError as error:
            raise PipelineError(
                "Ray's workers keep dying. Check their memory, and that they have this package; "
                "the same command then resumes."
            ) from error


class _Worker:
    def __init__(self, task: Callable[[str], object]) -> None:
        self.task = task

    def __call__(self, row: dict[str, Any]) -> dict[str, bytes]:
        try:
            result = self.task(row["item"])
        except (PerinError, OSError) as error:  # Ray would bury a user's mistake in tracebacks.
            result = error
        return {"result": pickle.dumps(result)}


def _join(address: str) -> None:
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ValueError, ConnectionError) as error:
        raise PipelineError(
            f"No Ray cluster answers at {address!r}; give the HOST:PORT that `ray start` printed."
        ) from error


def _start_private(cpus: int | None) -> None:
    """Start an instance that listens on loopback and contacts nothing else."""
    import ray

    with (
        patch.dict(os.environ, _PRIVATE),
        # Ray reads the environment for this when it is imported.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and usage reports off, this server asks the metadata addresses
        # of three clouds where it runs, and no setting stops it.
        patch("ray._private.node.Node.start_api_server"),
    ):
        ray.init(
            "local",
            num_cpus=cpus,
            resources={"TPU": 0},  # A TPU's type would be looked up at such an address too.
            include_dashboard=False,
            logging_level=logging.ERROR,
            log_to_driver=False,
        )
