"""Both papers' headline figures beside ours."""

from . import cmib, peers, smdc
from .bench import PRESETS, Bench
from .tables import Experiment, Figures

CLUSTERED = {name: figures[0] for name, figures in (cmib.TABLE_1 | cmib.TABLE_2).items()}
PUBLISHED = {f"Classify {name}": figure for name, figure in smdc.TABLE_4.items()} | {
    f"Cluster {name}": figure for name, figure in CLUSTERED.items()
}


def accuracies(bench: Bench, seed: int) -> Figures:
    for name in smdc.TABLE_4:
        row = f"Classify {name}"
        for preset in PRESETS:
            yield row, preset, smdc.as_published(bench, name, seed, preset)[0]
        yield row, "scikit-learn", peers.svm_accuracy(*smdc.split(bench, name, seed))
    for name in CLUSTERED:
        row = f"Cluster {name}"
        for preset in PRESETS:
            yield row, preset, cmib.scores(bench, name, seed, 0, preset)["accuracy"]
        yield row, "scikit-learn", peers.spectral_accuracy(bench.load(name), seed)
        yield row, "Leiden", peers.leiden_accuracy(bench.load(name), seed)


EXPERIMENTS = {"summary": Experiment("Accuracy, %", "Task", accuracies, PUBLISHED)}
