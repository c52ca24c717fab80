"""scikit-learn and igraph on the views side by side."""

import random

import igraph
import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import cluster, decomposition, metrics, neighbors, preprocessing, svm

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


def svm_accuracy(train: Samples, test: Samples) -> float:
    model = svm.SVC(C=10).fit(joined(train, train), train.labels)
    return 100 * float(model.score(joined(test, train), test.labels))


def matched_accuracy(truth: np.ndarray, found: np.ndarray) -> float:
    counts = metrics.cluster.contingency_matrix(truth, found)
    return 100 * counts[linear_sum_assignment(counts, maximize=True)].sum() / len(truth)


def k_means_accuracy(points: np.ndarray, truth: np.ndarray, seed: int) -> float:
    model = cluster.KMeans(len(np.unique(truth)), n_init=10, random_state=seed)
    return matched_accuracy(truth, model.fit_predict(points))


def spectral_accuracy(samples: Samples, seed: int) -> float:
    count = len(np.unique(samples.labels))
    model = cluster.SpectralClustering(count, affinity="nearest_neighbors", random_state=seed)
    return matched_accuracy(samples.labels, model.fit_predict(joined(samples, samples)))


def leiden_accuracy(samples: Samples, seed: int) -> float:
    """On 15 neighbours by angle in each view's first 50 principal components."""
    blocks = []
    for view in range(len(samples.views)):
        alone = samples.only(slice(view, view + 1))
        scaled = joined(alone, alone)
        block = decomposition.PCA(min(50, *scaled.shape), random_state=0).fit_transform(scaled)
        blocks.append(block / np.linalg.norm(block))
    near = neighbors.kneighbors_graph(preprocessing.normalize(np.hstack(blocks)), 15)
    graph = igraph.Graph.Weighted_Adjacency(near + near.T, mode="undirected")
    random.seed(seed)
    low, high = 1e-3, 1e2
    for _ in range(15):
        resolution = (low * high) ** 0.5
        found = graph.community_leiden("modularity", "weight", resolution)
        surplus = len(found) - len(np.unique(samples.labels))
        if surplus == 0:
            break
        low, high = (low, resolution) if surplus > 0 else (resolution, high)
    return matched_accuracy(samples.labels, np.array(found.membership))
