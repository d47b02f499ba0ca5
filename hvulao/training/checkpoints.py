"""All that a killed fine-tuning needs in order to go on, in one file that holds no code."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from hvulao.errors import InputError
from hvulao.training.folders import staging


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    epochs: list[dict[str, float]] = field(default_factory=list)
    """The validation `loss` and `error` after each epoch."""

    def best_epoch(self, measure: str) -> int:
        return 1 + min(range(len(self.epochs)), key=lambda i: self.epochs[i][measure], default=-1)


def save_checkpoint(
    path: Path,
    progress: Progress,
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    best: dict[str, Tensor],
) -> None:
    groups = {"network": network.state_dict(), "best": best, **optimiser.state_dict()["state"]}
    tensors = {f"{group}/{name}": tensor for group, named in groups.items() for name, tensor in named.items()}
    try:
        with staging(path.parent) as stage:
            save_file(tensors, stage / path.name, {"progress": json.dumps(asdict(progress))})
            (stage / path.name).replace(path)
    except SafetensorError as error:
        raise InputError(f"{path}: cannot be written ({error}); free some disk and run again") from None


def load_checkpoint(
    path: Path, network: nn.Module, optimiser: torch.optim.Optimizer
) -> tuple[Progress, dict[str, Tensor]]:
    """Restore `network` and `optimiser`, and return the progress and the best weights so far."""
    groups: dict[str, dict[str, Tensor]] = {"network": {}, "best": {}}
    try:
        with safe_open(path, "pt") as file:
            progress = Progress(**json.loads(file.metadata()["progress"]))
            for key in file.keys():  # noqa: SIM118 (not iterable)
                group, name = key.split("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        network.load_state_dict(groups.pop("network"))
    except (SafetensorError, RuntimeError):
        raise InputError(f"{path}: damaged, or from another model; delete it to start afresh") from None
    best = groups.pop("best")
    state = {int(index): moments for index, moments in groups.items()}
    optimiser.load_state_dict({**optimiser.state_dict(), "state": state})
    return progress, best
