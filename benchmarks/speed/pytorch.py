"""The same networks in PyTorch. Each function times its loop alone, after a warm-up."""

import time
from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn

from ..sources import Samples

HIDDEN, BATCH, CODE, Z, BETA = 256, 128, 32, 64, 0.003
TIMED_EPOCHS = 10


def standardised(samples: Samples) -> list[Tensor]:
    return [(x - x.mean(0)) / (x.std(0) + 1e-8) for x in map(torch.tensor, samples.views)]


def epoch_seconds(
    rows: int, loss: Callable[[Tensor], Tensor], parameters: Iterable[Tensor]
) -> float:
    adam = torch.optim.Adam(parameters, 1e-3, fused=True)
    times = []
    for _ in range(TIMED_EPOCHS + 1):
        start = time.perf_counter()
        for batch in torch.randperm(rows).split(BATCH):
            adam.zero_grad()
            loss(batch).backward()
            adam.step()
        times.append(time.perf_counter() - start)
    return float(torch.tensor(times[1:]).median())


def evidence_networks(views: list[Tensor], classes: int) -> nn.ModuleList:
    def layers(width: int) -> list[nn.Module]:
        hidden = [nn.Linear(width, HIDDEN), nn.BatchNorm1d(HIDDEN), nn.ReLU()]
        return [*hidden, nn.Linear(HIDDEN, classes), nn.Softplus()]

    return nn.ModuleList(nn.Sequential(*layers(x.shape[1])) for x in views)


def smdc_loss(evidence: Tensor, truth: Tensor) -> Tensor:
    classes = evidence.shape[1]
    total = evidence.sum(1, keepdim=True) + classes
    p, b = (evidence + 1) / total, evidence / total
    error = (truth - p).square() + p * (1 - p) / (total + 1)
    rivals = b.unsqueeze(1) * (1 - torch.eye(classes))
    balance = 2 * torch.minimum(b.unsqueeze(2), rivals) / (b.unsqueeze(2) + rivals + 1e-12)
    dissonance = b * (rivals * balance).sum(2) / (rivals.sum(2) + 1e-12)
    misleading = evidence * (1 - truth)
    rest = misleading.sum(1, keepdim=True) + classes
    kl = misleading * ((misleading + 1).digamma() - rest.digamma()) - (misleading + 1).lgamma()
    return (error + dissonance + kl).sum(1).mean() + rest.lgamma().mean()


def smdc_epoch(samples: Samples, compiled: bool) -> float:
    views = standardised(samples)
    codes = torch.tensor(samples.labels.astype(int)).unique(return_inverse=True)[1]
    truth = nn.functional.one_hot(codes).float()
    networks = evidence_networks(views, truth.shape[1])

    def loss(inputs: list[Tensor], target: Tensor) -> Tensor:
        return smdc_loss(sum(network(x) for network, x in zip(networks, inputs)), target)

    torch.compiler.reset()
    run = torch.compile(loss, dynamic=False) if compiled else loss
    return epoch_seconds(
        len(truth), lambda rows: run([x[rows] for x in views], truth[rows]), networks.parameters()
    )


def smdc_row(samples: Samples) -> float:
    """Seconds for the probabilities of one row: the faster of eager and compiled."""
    row = [x[:1] for x in standardised(samples)]

    class Fused(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.networks = evidence_networks(row, len(set(samples.labels)))

        def forward(self, inputs: list[Tensor]) -> Tensor:
            alpha = sum(network(x) for network, x in zip(self.networks, inputs)) + 1
            return alpha / alpha.sum()

    def seconds(model: nn.Module) -> float:
        start = time.perf_counter()
        with torch.inference_mode():
            for _ in range(1000):
                model(row)
        return (time.perf_counter() - start) / 1000

    eager = Fused().eval()
    torch.compiler.reset()
    return min(seconds(model) for model in (eager, torch.compile(eager, dynamic=False)) * 3)


def perceptrons(shapes: Iterable[tuple[int, int]]) -> nn.ModuleList:
    return nn.ModuleList(
        nn.Sequential(nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, outputs))
        for inputs, outputs in shapes
    )


def cmib_epoch(samples: Samples) -> float:
    """One epoch of each of the three stages."""
    views, rows, mse = standardised(samples), len(samples.labels), nn.functional.mse_loss
    widths = [x.shape[1] for x in views]
    h = nn.Parameter(0.01 * torch.randn(rows, CODE))
    from_h, from_s = (perceptrons((CODE, width) for width in widths) for _ in range(2))
    to_s = perceptrons((width, CODE) for width in widths)
    to_z = perceptrons((width, 2 * Z) for width in widths)
    from_z = perceptrons([(Z, CODE), (Z, CODE * len(views))])
    with torch.no_grad():
        targets = [h.clone(), torch.cat([encode(x) for encode, x in zip(to_s, views)], 1)]

    def shared(batch: Tensor) -> Tensor:
        codes = h[batch]
        return sum(mse(decode(codes), x[batch]) for decode, x in zip(from_h, views))

    def specific(batch: Tensor) -> Tensor:
        inputs = [x[batch] for x in views]
        return sum(mse(decode(encode(x)), x) for encode, decode, x in zip(to_s, from_s, inputs))

    def bottleneck(batch: Tensor) -> Tensor:
        raw, means = torch.stack([encode(x[batch]) for encode, x in zip(to_z, views)]).chunk(2, 2)
        logs = 10 * (raw / 10).tanh()
        precisions = logs.exp()
        variance = 1 / precisions.sum(0)
        z = variance * (precisions * means).sum(0) + variance.sqrt() * torch.randn_like(variance)
        kl = (means.square() + 1 / precisions - 1 + logs).sum() / 2
        error = sum(mse(net(z), t[batch], reduction="sum") for net, t in zip(from_z, targets))
        return (error + BETA * kl) / len(batch)

    return (
        epoch_seconds(rows, shared, [h, *from_h.parameters()])
        + epoch_seconds(rows, specific, [*to_s.parameters(), *from_s.parameters()])
        + epoch_seconds(rows, bottleneck, [*to_z.parameters(), *from_z.parameters()])
    )
