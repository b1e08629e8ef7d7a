"""Training's state in one safetensors file beside the output, for resuming."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from modeling.errors import ModelError
from modeling.neural.network import Network
from modeling.neural.storage import write_durably


@dataclass
class State:
    """How far training has come. `run` is a digest of its settings and examples."""

    run: str
    step: int = 0
    scores: list[float] = field(default_factory=list)
    best: dict[str, torch.Tensor] = field(default_factory=dict)


def checkpoint_path(output: Path) -> Path:
    """Where training for this output folder keeps its checkpoint."""
    return output.resolve().with_name(output.resolve().name + ".checkpoint")


def save_checkpoint(
    path: Path, state: State, network: Network, optimiser: torch.optim.Optimizer
) -> None:
    """Replace the checkpoint in one step."""
    tensors = {f"now/{name}": weight for name, weight in network.learned().items()}
    tensors |= {f"best/{name}": weight for name, weight in state.best.items()}
    for number, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value for name, value in moments.items()}
    position = json.dumps(asdict(State(state.run, state.step, state.scores)))
    copies = {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
    draft = path.with_name(path.name + ".part")
    try:
        write_durably(draft, save(copies, metadata={"state": position}))
        draft.replace(path)
    except OSError as error:
        raise ModelError(f"The checkpoint {path} cannot be written: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def load_checkpoint(
    path: Path, run: str, network: Network, optimiser: torch.optim.Optimizer
) -> State | None:
    """Restore the weights and the optimiser, if there is a sound checkpoint of this very run."""
    groups: dict[str, dict[str, torch.Tensor]] = {}
    try:
        with safe_open(path, "pt") as file:
            state = State(**json.loads(file.metadata()["state"]))
            if state.run != run:
                return None
            for key in file.keys():  # noqa: SIM118
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    except (OSError, SafetensorError, ValueError, KeyError, TypeError):
        return None
    network.load_state_dict(groups.pop("now"), strict=False)
    state.best = groups.pop("best", {})
    moments = {int(number): values for number, values in groups.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return state
