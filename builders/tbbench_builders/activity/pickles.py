"""Reading pickled annotations without running code from them."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np

from tbbench.errors import InputError


class _Dtype:
    """Stands in for `numpy.dtype`, whose own unpickling trusts what it is given."""

    def __init__(self, code: str, *_: object) -> None:
        self.code = code

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.code = state[1] + self.code  # the byte order

    def decode(self, data: bytes | str) -> np.ndarray[Any, Any]:
        # `frombuffer` refuses arrays of objects. Python 2 wrote bytes as text.
        return np.frombuffer(_latin1(data) if isinstance(data, str) else data, self.code)


class PickledArray:
    """A NumPy array of plain values, decoded when it is asked for."""

    __slots__ = ("_state",)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._state = state

    def tolist(self) -> Any:
        _, shape, dtype, fortran, data = self._state
        return dtype.decode(data).reshape(shape, order="F" if fortran else "C").tolist()


def _array_from_buffer(data: bytes, dtype: _Dtype, shape: Any, order: str) -> PickledArray:
    array = PickledArray()
    array.__setstate__((1, shape, dtype, order == "F", data))
    return array


def _latin1(text: str = "", _encoding: str = "") -> bytes:
    return text.encode("latin1")


_STAND_INS = {
    "numpy.dtype": _Dtype,
    "numpy.ndarray": PickledArray,
    "numpy.core.multiarray._reconstruct": lambda *_: PickledArray(),
    "numpy.core.multiarray.scalar": lambda dtype, data: dtype.decode(data).item(),
    "numpy.core.numeric._frombuffer": _array_from_buffer,
    "collections.OrderedDict": dict,
    # Protocol 2 writes bytes through these.
    "_codecs.encode": _latin1,
    "__builtin__.bytes": _latin1,
}


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        stand_in = _STAND_INS.get(f"{module}.{name}".replace("numpy._core", "numpy.core"))
        if stand_in is None:
            raise pickle.UnpicklingError(f"it asks to run {module}.{name}, which is refused")
        return stand_in


def read_pickle(path: Path) -> Any:
    """Built-in containers, numbers, strings and `PickledArray`s; anything else is refused."""
    try:
        with path.open("rb") as stream:
            return _DataUnpickler(stream, encoding="latin1").load()
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise InputError(f"{path} is not a pickle of plain data: {error}") from error
