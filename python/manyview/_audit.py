"""The audit of a cohort."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from manyview import _core, _parameters
from manyview._anndata import cell_names, is_anndata, with_layer
from manyview._result import Result, page_of, to_frame
from manyview._run import running
from manyview._samples import join, separate_views


def audit(
    X: Any,
    y: Any = None,
    batch: Any = None,
    groups: Any = None,
    *,
    layer: str | Mapping[str, str] | None = None,
    random_state: int = 0,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Result:
    """Look for swapped samples, wrong labels and confounded batches, as `manyview audit` does.

    Parameters
    ----------
    X : views
        A dict or list of tables, a MuData object, or one table.
    y, batch : array-like, optional
        Each sample's class, and its batch.
    groups : array-like, optional
        Samples of one group, such as a patient, are neither duplicates nor mix-ups of each other.
    layer, random_state, n_jobs, verbose
        As for `EvidentialClassifier`.

    Returns
    -------
    Result
        The data frames `samples` (the command's table), `findings`, `views` and `overlap`, and the
        list `unchecked`. See `evaluate` for the page.
    """
    options = _parameters.fill(_core.AuditOptions(), {"random_state": random_state})
    data = with_layer(X, layer)
    samples = join(separate_views(data) or [("", data)], cell_names(X), training=False)
    samples.annotated = X if is_anndata(X) else None
    cohort = samples.cohort(
        labels=samples.texts(y, "y"),
        batches=samples.texts(batch, "batch"),
        groups=samples.texts(groups, "groups"),
        ids=[str(name) for name in samples.index],
    )
    with running(n_jobs, verbose, training=True) as run:
        (text, page, figures), table = _core.audit(cohort, options, run)
    found = json.loads(text)
    return Result(
        samples=to_frame(table, samples.index),
        findings=pd.DataFrame(found["findings"], columns=["kind", "text"]),
        views=pd.DataFrame(found["views"]).set_index("name").apply(pd.to_numeric),
        overlap=pd.DataFrame(found["overlap"]),
        unchecked=found["unchecked"],
        **page_of(page, figures),
    )
