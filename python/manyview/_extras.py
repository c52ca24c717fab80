"""What only Python knows of a model, kept in the model file under a key that the core ignores."""

import json
import zlib
from os import PathLike
from typing import Any

_KEY = "python"
_SIZE_BYTES = 8  # a safetensors file starts with the size of its JSON header


def attach(file: bytes, extras: dict[str, Any]) -> bytes:
    """The same model file, with `extras` and their checksum in its metadata."""
    if not extras:
        return file
    end = _SIZE_BYTES + int.from_bytes(file[:_SIZE_BYTES], "little")
    header = json.loads(file[_SIZE_BYTES:end])
    text = json.dumps(extras)
    header["__metadata__"] |= {_KEY: text, f"{_KEY}_checksum": _checksum(text)}
    encoded = json.dumps(header).encode()
    encoded += b" " * (-len(encoded) % 8)
    return len(encoded).to_bytes(_SIZE_BYTES, "little") + encoded + file[end:]


def read(path: str | PathLike[str]) -> dict[str, Any]:
    """The extras of a file that the core has accepted."""
    with open(path, "rb") as file:
        size = int.from_bytes(file.read(_SIZE_BYTES), "little")
        metadata = json.loads(file.read(size))["__metadata__"]
    text = metadata.get(_KEY, "{}")
    if metadata.get(f"{_KEY}_checksum", _checksum("{}")) != _checksum(text):
        raise ValueError(f"cannot open the model {path}: it is damaged; copy it again")
    return dict(json.loads(text))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
