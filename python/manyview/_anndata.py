"""AnnData and MuData objects, without an import of their packages."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from manyview import _core
from manyview._sparse import SparseView


def is_anndata(data: Any) -> bool:
    return not isinstance(data, pd.DataFrame | pd.Series) and hasattr(data, "obs_names")


def is_mudata(data: Any) -> bool:
    return is_anndata(data) and hasattr(data, "mod")


def cell_names(data: Any) -> pd.Index | None:
    """The order of an AnnData or MuData object's samples. None for any other object."""
    return data.obs_names if is_anndata(data) else None


def to_labelled(data: Any) -> pd.DataFrame | SparseView:
    """An AnnData object's X with its names, read into memory if it lies in a file."""
    values = data.X
    if values is None:
        raise ValueError("its X is None; give one of its layers, or set X")
    for method in ("to_memory", "compute"):  # a backed sparse matrix, or an array of Dask
        values = getattr(values, method)() if hasattr(values, method) else values
    index, columns = cell_names(data), data.var_names
    if sparse.issparse(values):
        return SparseView(values, index=index, columns=columns)
    return pd.DataFrame(np.asanyarray(values, np.float32), index, columns, copy=False)


def with_layer(data: Any, layer: str | Mapping[str, str] | None) -> Any:
    """`data` with a layer in place of X. In a MuData object, each modality that has it."""
    if layer is None:
        return data
    if not is_anndata(data):
        raise ValueError("layer is for an AnnData or MuData object")
    parts = dict(data.mod) if is_mudata(data) else {"": data}
    chosen = (
        layer
        if isinstance(layer, Mapping)
        else {name: layer for name, part in parts.items() if layer in part.layers}
    )
    if not chosen or any(
        own not in getattr(parts.get(name), "layers", ()) for name, own in chosen.items()
    ):
        layers = {name: list(part.layers) for name, part in parts.items()}
        raise ValueError(f"there is no layer {layer!r}; there are {layers}")
    for name, own in chosen.items():
        part = parts[name]
        names = {"obs_names": part.obs_names, "var_names": part.var_names}
        parts[name] = SimpleNamespace(X=part.layers[own], shape=part.shape, **names)
    return SimpleNamespace(mod=parts, obs_names=data.obs_names) if is_mudata(data) else parts[""]


def obs_column(data: Any, name: str) -> pd.Series:
    """In a MuData object, "rna:type" is a modality's own, and so is "type" if only one has it."""
    owners = [("", data), *getattr(data, "mod", {}).items()]
    columns = {
        f"{owner}:{column}".removeprefix(":"): (str(column), part.obs[column])
        for owner, part in reversed(owners)
        for column in part.obs
    }
    full = _core.respell([name], list(columns))[0]
    found = (
        [columns[full][1]]
        if full in columns
        else [own for short, own in columns.values() if short == name]
    )
    if len(found) != 1:
        raise ValueError(f"obs has no one column {name!r}; choose from {list(columns)}")
    return found[0]


def annotate(data: Any, result: Any, key: str = "manyview") -> None:
    """Put a result into an AnnData or MuData object, in a form that it can save.

    Parameters
    ----------
    data : AnnData or MuData
    result : data frame, array or Result
        A table of these samples goes to `obs`, as `<key>_<column>`, and so does a vector, as
        `key`. A matrix goes to `obsm["X_<key>"]`. Any other table goes to `uns[key]`. Of an
        evaluation, explanation or audit, each table goes to its place, with its name in the key.
    key : str
    """
    if isinstance(result, Mapping):
        for name, part in result.items():
            if isinstance(part, pd.DataFrame):
                annotate(data, part, f"{key}_{name}")
    elif not isinstance(result, pd.DataFrame):
        is_vector = np.ndim(result) == 1
        (data.obs if is_vector else data.obsm)[key if is_vector else f"X_{key}"] = result
    elif result.index.is_unique and result.index.isin(data.obs_names).all():
        for name, column in _storable(result.reindex(data.obs_names)).items():
            data.obs[f"{key}_{name}"] = column
    else:
        data.uns[key] = _storable(result.reset_index()).set_axis(map(str, range(len(result))))


def _storable(table: pd.DataFrame) -> pd.DataFrame:
    """HDF5 takes no slash in a name, and no column of tuples, or of texts with gaps."""

    def as_text(cell: Any) -> str:
        return "|".join(map(str, cell)) if isinstance(cell, tuple) else str(cell)

    table = table.rename(columns=lambda name: str(name).replace("/", "_"))
    texts = table.select_dtypes(exclude=["number", "bool", "category"])
    return table.assign(
        **{
            name: own.map(as_text, na_action="ignore").astype("category")
            for name, own in texts.items()
        }
    )


def are_default_names(names: pd.Index) -> bool:
    """anndata names unnamed cells "0", "1" and so on, and those are no IDs."""
    starts_so = len(names) > 0 and isinstance(names[0], str) and names[0] == "0"
    return starts_so and names.name is None and list(names) == list(map(str, range(len(names))))
