"""NumPy's .npy and .npz, and MATLAB's .mat up to version 7. No pickle is ever loaded."""

import struct
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.files.tables.archives import member, members
from explorer.files.tables.limits import check_cells, check_unpacked
from explorer.files.tables.source import Source, refusing_damage
from explorer.files.tables.text_table import TextTable
from explorer.files.tables.variables import Variable, table_of
from explorer.model.limits import Refusal

NPY = b"\x93NUMPY"
# The last bytes of a .mat file's header: its version, and the order of its bytes.
MAT_ORDERS = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
MAT_HEADER_BYTES = 128
MAT_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 14, 15, 16, 17, 18}
MAT_MATRIX, MAT_COMPRESSED = 14, 15
# In a matrix's flags: the forms that hold text or numbers, and the bit for an imaginary part.
MAT_ARRAYS, MAT_SPARSE, MAT_COMPLEX = range(4, 16), 5, 0x800
MAT_PIECE = 1 << 14  # which unpacks to 17 MB at most


def is_numpy(source: Source) -> bool:
    names = members(source)
    return all(name.endswith(".npy") for name in names) if names else source.content[:6] == NPY


def is_matlab(source: Source) -> bool:
    return source.content.startswith(b"MATLAB") and _byte_order(source.content) is not None


def read_numpy(source: Source) -> TextTable:
    sizes = members(source)
    check_unpacked(sum(sizes.values()))
    unwatched = replace(source, progress=lambda _: source.progress(0))
    arrays = {name.removesuffix(".npy"): _array(member(unwatched, name)) for name in sizes}
    return _table(arrays or {"array": _array(source.content)}, source)


def read_matlab(source: Source) -> TextTable:
    from scipy.io import loadmat, whosmat  # slow to load

    with refusing_damage("MATLAB file"):
        _check_variables(source)
        for _, shape, _ in whosmat(BytesIO(source.content)):
            check_cells(*sorted((*shape, 1)[:2], reverse=True))
        arrays = dict(_within(loadmat(BytesIO(source.content), simplify_cells=True)))
    return _table(arrays, source)


def _array(content: bytes) -> NDArray[Any]:
    with refusing_damage("NumPy file"):
        try:
            return np.lib.format.read_array(BytesIO(content), allow_pickle=False)
        except ValueError as error:
            if "allow_pickle" not in str(error):
                raise
    raise Refusal(
        "This NumPy file holds Python objects, as a pickle, which could run code if it were "
        "opened. Save arrays of numbers or of strings instead."
    )


def _within(fields: Mapping[str, Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    """The arrays among MATLAB's variables, and among the fields of its structures."""
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{key}", array) for key, array in _within(value))
        elif hasattr(value, "toarray"):
            check_unpacked(value.shape[0] * value.shape[1] * value.dtype.itemsize)
            value.check_format()  # or a damaged index is written outside the array
            yield name, value.toarray()
        # A subclass holds an object, such as a table, that only MATLAB can read.
        elif type(value) is np.ndarray and not name.startswith("__"):
            yield name, value


def _table(arrays: Mapping[str, NDArray[Any]], source: Source) -> TextTable:
    arrays = {name: array.squeeze() for name, array in arrays.items() if array.size}
    lengths = {len(array) for array in arrays.values() if array.ndim == 1}
    return table_of({name: _columns(a, lengths) for name, a in arrays.items()}, source.sheet)


def _columns(array: NDArray[Any], lengths: set[int]) -> Variable:
    """A matrix has a point in each row, unless only its columns match a vector's length."""
    if array.ndim == 1 and array.dtype.names:
        check_cells(len(array), len(array.dtype.names))
        return {name: array[name] for name in array.dtype.names if array[name].ndim == 1}
    if array.ndim not in (1, 2) or array.dtype.kind not in "fiubUSMO":
        return {}
    matrix = array.reshape(len(array), -1)
    if matrix.shape[1] > len(matrix) and matrix.shape[1] in lengths and len(matrix) not in lengths:
        matrix = matrix.T
    check_cells(*matrix.shape)
    return {str(number): column for number, column in enumerate(matrix.T, 1)}


def _byte_order(content: bytes) -> str | None:
    return MAT_ORDERS.get(content[MAT_HEADER_BYTES - 4 : MAT_HEADER_BYTES])


def _check_variables(source: Source) -> None:
    """SciPy unpacks a variable whatever its size, and a damaged one can end the whole process."""
    order, unpacked = str(_byte_order(source.content)), 0
    for kind, data in _elements(memoryview(source.content)[MAT_HEADER_BYTES:], order):
        if kind == MAT_COMPRESSED:  # its checksum shows any damage
            stream = zlib.decompressobj()
            for start in range(0, len(data), MAT_PIECE):
                unpacked += len(stream.decompress(data[start : start + MAT_PIECE]))
                check_unpacked(unpacked)
                source.progress(0)
        else:
            _check_matrix(data, order)


def _check_matrix(data: memoryview, order: str) -> None:
    """Its flags say which parts follow its shape and its name, and SciPy takes that on trust."""
    parts = list(_elements(data, order))
    matrices = [inner for kind, inner in parts if kind in (MAT_MATRIX, MAT_COMPRESSED)]
    flags = struct.unpack(f"{order}II", parts[0][1])[0] if parts else 0
    if (form := flags & 0xFF) in MAT_ARRAYS:
        needed = (6 if form == MAT_SPARSE else 4) + bool(flags & MAT_COMPLEX)
        if matrices or len(parts) < needed or len(parts[1][1]) < 8:
            raise ValueError("not a whole array")
    for inner in matrices:
        _check_matrix(inner, order)


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Each one's type and content."""
    while len(data) >= 8:
        kind, size = struct.unpack_from(f"{order}II", data)
        start, end = 8, 8 + size + (0 if kind == MAT_COMPRESSED else -size % 8)
        if kind >> 16:  # a few bytes fit within the tag
            kind, size, start, end = kind & 0xFFFF, kind >> 16, 4, 8
        if kind not in MAT_TYPES or start + size > len(data):
            raise ValueError("not an element")
        yield kind, data[start : start + size]
        data = data[end:]
