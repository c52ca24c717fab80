"""scikit-learn on the views side by side."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import cluster, ensemble, linear_model, metrics, pipeline, preprocessing, svm

from ..sources import Samples


def joined(samples: Samples, scaled_on: Samples) -> np.ndarray:
    """Each view gets the same total size: by unit rows for word counts, else by z-scores."""
    blocks = []
    for view, reference in zip(samples.views, scaled_on.views):
        if np.count_nonzero(reference) < 0.1 * reference.size:
            blocks.append(preprocessing.normalize(view))
        else:
            scaler = preprocessing.StandardScaler().fit(reference)
            blocks.append(scaler.transform(view) / np.sqrt(view.shape[1], dtype="f4"))
    return np.hstack(blocks)


def classifier_accuracy(name: str, train: Samples, test: Samples) -> float:
    logistic = linear_model.LogisticRegression(max_iter=300)
    model = {
        "Logistic": pipeline.make_pipeline(preprocessing.StandardScaler(), logistic),
        "SVM": svm.SVC(C=10),
        "Forest": ensemble.RandomForestClassifier(random_state=0, n_jobs=-1),
    }[name]
    model.fit(joined(train, train), train.labels)
    return 100 * float(model.score(joined(test, train), test.labels))


def clustering_scores(name: str, samples: Samples, seed: int) -> dict[str, float]:
    """Under the names that `manyview evaluate` gives them."""
    truth, count = samples.labels, len(np.unique(samples.labels))
    model = {
        "k-means": cluster.KMeans(count, n_init=10, random_state=seed),
        "Spectral": cluster.SpectralClustering(
            count, affinity="nearest_neighbors", random_state=seed
        ),
    }[name]
    found = model.fit_predict(joined(samples, samples))
    counts = metrics.cluster.contingency_matrix(truth, found)
    (_, split), (merged, together) = metrics.cluster.pair_confusion_matrix(truth, found)
    return {
        "accuracy": 100 * counts[linear_sum_assignment(counts, maximize=True)].sum() / len(truth),
        "nmi": 100 * metrics.normalized_mutual_info_score(truth, found),
        "pairwise_f": 100 * together / (together + (split + merged) / 2),
        "rand": 100 * metrics.rand_score(truth, found),
    }
