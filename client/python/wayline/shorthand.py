"""Messages from plain values. The proto's descriptors say what each field takes.

- A tuple fills a message's fields in order: `(x, y)` or `(x, y, floor)` for a cell, `(x, y, z)` for a
  point, `(x, y, width, height)` or a cell for a rectangle, `(from, to)` for a connection.
- A dict fills them by name, and a message stands for itself.
- A terrain is its symbol, and `costs={"~": 3, "=": math.inf}` prices one and blocks another.
- An enum is its number, or the end of its name: `encoding="cells"`.
- `avoid=[cells]` fills `avoid_xy` and `avoid_floors`, and so for every packed list. Plain `xy` is
  `cells`, and plain `xyz` is `points`.
- `from_` is the field `from`.

A name that is no field raises TypeError.
"""

from __future__ import annotations

import difflib
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

M = TypeVar("M", bound=Message)

# How many values a tuple may have for these messages. Any other takes up to one for each field.
_TUPLE_LENGTHS = {"Cell": (2, 3), "Rect": (4, 5), "Vector2": (2,), "Vector3": (3,)}
_PACKED = {"cells": "xy", "points": "xyz"}


def build(kind: type[M], fields: Mapping[str, Any], *, within: Sequence[str] = ()) -> M:
    """A name that `kind` lacks may be a field of one of its messages that `within` names."""
    message: M = kind()
    parts = [(message, message.DESCRIPTOR)]
    parts += [(getattr(message, name), kind.DESCRIPTOR.fields_by_name[name].message_type) for name in within]
    for name, value in fields.items():
        owner = next((part for part, descriptor in parts if field_of(descriptor, name)), None)
        if owner is None:
            raise _unknown(name, [descriptor for _, descriptor in parts])
        _set(owner, name, value)
    return message


def field_of(descriptor: Descriptor, name: str) -> FieldDescriptor | None:
    """The field that a name fills."""
    names = (name.rstrip("_"), f"{name}_xy", f"{name}_xyz", _PACKED.get(name, ""))
    return next((descriptor.fields_by_name[one] for one in names if one in descriptor.fields_by_name), None)


def _unknown(name: str, descriptors: Sequence[Descriptor]) -> TypeError:
    known = [field.name for descriptor in descriptors for field in descriptor.fields]
    close = [one for one in known if one.startswith(name)] or difflib.get_close_matches(name, known, 1)
    hint = f"did you mean {close[0]!r}?" if close else f"there are {', '.join(known)}"
    return TypeError(f"{descriptors[0].name} has no field {name!r}; {hint}")


def _set(message: Message, name: str, value: Any) -> None:
    field = field_of(message.DESCRIPTOR, name)
    if field is None:
        raise _unknown(name, [message.DESCRIPTOR])
    if value is None:
        return
    try:
        if field.name != name.rstrip("_"):
            _pack(message, field.name, value)
        elif _is_repeated(field):
            _extend(getattr(message, field.name), field, value)
        elif field.message_type:
            _fill(getattr(message, field.name), value)
        else:
            setattr(message, field.name, _scalar(field, value))
    except (TypeError, ValueError) as fault:
        raise (TypeError if isinstance(fault, TypeError) else ValueError)(f"{name}: {fault}") from None


def _is_repeated(field: FieldDescriptor) -> bool:
    """Protobuf 7 has no `label`, and before 6.31 there is no `is_repeated`."""
    return bool(field.is_repeated if hasattr(field, "is_repeated") else field.label == field.LABEL_REPEATED)


def _extend(items: Any, field: FieldDescriptor, values: Any) -> None:
    if isinstance(values, (str, bytes)):
        raise TypeError(f"{values!r} is not a list")
    if not field.message_type:
        items.extend([_scalar(field, value) for value in values])
    elif field.message_type.GetOptions().map_entry:
        items.update({key: str(value) for key, value in values.items()})
    elif field.message_type.name == "CostOverride" and isinstance(values, Mapping):
        for terrain, cost in values.items():
            _fill(items.add(), {"terrain": terrain, "blocked": True} if cost == math.inf else (terrain, cost))
    else:
        for value in values:
            _fill(items.add(), value)


def _fill(message: Message, value: Any) -> None:
    descriptor = message.DESCRIPTOR
    message.SetInParent()
    if isinstance(value, Message):
        message.MergeFrom(value)
        return
    if descriptor.name == "TerrainRef" and isinstance(value, (str, int)):
        value = {"symbol" if isinstance(value, str) else "id": value}
    elif not isinstance(value, Mapping):
        values = tuple(value)
        if descriptor.name == "Rect" and len(values) in (2, 3):
            values = (*values[:2], 1, 1, *values[2:])
        lengths = _TUPLE_LENGTHS.get(descriptor.name, range(1, len(descriptor.fields) + 1))
        if isinstance(value, str) or len(values) not in lengths:
            raise ValueError(f"{value!r} is no {descriptor.name}")
        value = {field.name: one for field, one in zip(descriptor.fields, values)}
    for name, one in value.items():
        _set(message, name, one)


def _scalar(field: FieldDescriptor, value: Any) -> Any:
    if field.enum_type and isinstance(value, str):
        prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
        numbers = {one.name.removeprefix(prefix).lower(): one.number for one in field.enum_type.values[1:]}
        if (number := numbers.get(value.replace("-", "_"))) is None:
            raise ValueError(f"{value!r} is none of {', '.join(numbers)}")
        return number
    return memoryview(value).tobytes() if field.type == field.TYPE_BYTES else value


def _pack(message: Message, name: str, positions: Iterable[Sequence[float]]) -> None:
    """Appends to the list `name`, and to the floors beside it."""
    each = [tuple(position) for position in positions]
    in_space = name.endswith("xyz")
    for position in each:
        if len(position) != 3 and (in_space or len(position) != 2):
            raise ValueError(f"{position} is not {'(x, y, z)' if in_space else '(x, y) or (x, y, floor)'}")
    getattr(message, name).extend([n for position in each for n in position[:3 if in_space else 2]])
    if not in_space and any(floors := [position[2] if len(position) == 3 else 0 for position in each]):
        getattr(message, name.removesuffix("xy") + "floors").extend(floors)
