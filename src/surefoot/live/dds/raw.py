"""Cyclone DDS's C calls for serialised messages, which its Python binding does not offer.

The binding gives each type an XTypes description, drops whatever does not fit it, and decodes the rest in
Python. A topic made here has only a type's name. So it matches by name alone, as ROS 2's own do, and a
message that does not fit reaches Surefoot, to be counted. The descriptor's layout may change between
releases of Cyclone DDS, which is why the extra pins one.
"""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_size_t, c_uint32, c_void_p
from typing import Any

from cyclonedds.core import Entity
from cyclonedds.internal import DDS, dds_c_t
from cyclonedds.topic import Topic

_DATA = 2
"""The kind of a serialised sample that is more than a key."""
_ONE_OCTET = (c_uint32 * 3)(0x01010000, 0, 0)
"""The program of a type with a single byte, which any message starts with: the member, its offset, the end."""


class _Descriptor(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("size", "alignment", "flags", "key_count")),
        ("type_name", c_char_p),
        ("keys", c_void_p),
        ("operation_count", c_uint32),
        ("operations", POINTER(c_uint32)),
        ("xml", c_char_p),
        ("unused", c_void_p * 16),
    )


class _Span(ctypes.Structure):
    _fields_ = (("start", c_char_p), ("length", c_size_t))


def _call(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((name, DDS._dll_handle))


_create_topic = _call("dds_create_topic", c_int32, c_int32, c_void_p, c_char_p, c_void_p, c_void_p)
_type_of = _call("dds_get_entity_sertype", c_int32, c_int32, c_void_p)
_take = _call("dds_takecdr", c_int32, c_int32, c_void_p, c_uint32, c_void_p, c_uint32)
_write = _call("dds_writecdr", c_int32, c_int32, c_void_p)
_from_bytes = _call("ddsi_serdata_from_ser_iov", c_void_p, c_void_p, c_int32, c_size_t, c_void_p, c_size_t)
_size = _call("ddsi_serdata_size", c_uint32, c_void_p)
_copy = _call("ddsi_serdata_to_ser", None, c_void_p, c_size_t, c_size_t, c_void_p)
_release = _call("ddsi_serdata_unref", None, c_void_p)


def named_topic(participant: Any, name: str, type_name: str) -> Any:
    """One that the binding's readers and writers can be made on."""
    descriptor = _Descriptor(1, 1, 0, 0, type_name.encode(), None, 2, _ONE_OCTET, b"")
    topic: Any = Topic.__new__(Topic)
    Entity.__init__(
        topic, _create_topic(participant._ref, ctypes.byref(descriptor), name.encode(), None, None)
    )
    topic.data_type = None
    return topic


class Subscription:
    def __init__(self, reader: Any, depth: int) -> None:
        self.reader, self._handle, self._depth = reader, reader._ref, depth
        self._samples, self._infos = (c_void_p * depth)(), (dds_c_t.sample_info * depth)()

    def take(self) -> list[tuple[int, bytes]]:
        """Each message that is waiting, oldest first, with the handle of its publisher."""
        taken = []
        for index in range(_take(self._handle, self._samples, self._depth, self._infos, 0)):
            sample, info = self._samples[index], self._infos[index]
            if info.valid_data:
                size = _size(sample)
                buffer = ctypes.create_string_buffer(size + 4)
                _copy(sample, 0, size, buffer)
                taken.append((info.publication_handle, ctypes.string_at(buffer, size)))
            _release(sample)
        return taken

    @property
    def publishers(self) -> int:
        return int(self.reader.get_subscription_matched_status().current_count)


class RawPublisher:
    def __init__(self, writer: Any) -> None:
        self._writer, self._handle, self._type = writer, writer._ref, c_void_p()
        _type_of(self._handle, ctypes.byref(self._type))

    def send(self, data: bytes) -> bool:
        """False if DDS would not take it."""
        data += bytes(-len(data) % 4)
        sample = _from_bytes(self._type, _DATA, 1, ctypes.byref(_Span(data, len(data))), len(data))
        return bool(sample) and _write(self._handle, sample) == 0

    @property
    def subscribers(self) -> int:
        return int(self._writer.get_publication_matched_status().current_count)
