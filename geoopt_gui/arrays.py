"""Array types. A field that has one is saved as a plain array beside the project's JSON."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class _Stored:
    """Writes an array as its place in the list that is pydantic's context, and reads it back."""

    dtype: type

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.with_info_plain_validator_function(
            self._read,
            serialization=core_schema.plain_serializer_function_ser_schema(
                self._write, info_arg=True
            ),
        )

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, str]:
        return {"type": "integer", "format": f"array of {np.dtype(self.dtype)}"}

    def _read(self, value: Any, info: Any) -> NDArray[Any]:
        return np.asarray(value if info.context is None else info.context[value], self.dtype)

    def _write(self, array: NDArray[Any], info: Any) -> int:
        info.context.append(array)
        return len(info.context) - 1


Floats = Annotated[NDArray[np.float64], _Stored(np.float64)]
Ints = Annotated[NDArray[np.int64], _Stored(np.int64)]
Flags = Annotated[NDArray[np.bool_], _Stored(np.bool_)]
Singles = NDArray[np.float32]


def joined_lines(lines: Iterable[Floats]) -> Floats:
    """The (points, 2) lines in one array, with a row of NaN after each line."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap[:0], *(part for line in lines for part in (line, gap))])
