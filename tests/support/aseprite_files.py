"""Writes small Aseprite files for the tests. Pixels are arrays of (rows, columns, bytes)."""

import struct
import zlib

import numpy as np

FLIP_X, FLIP_Y, DIAGONAL = 1 << 29, 1 << 30, 1 << 31


def chunk(kind, layout, *values, tail=b""):
    body = struct.pack("<" + layout, *values) + tail
    return struct.pack("<IH", len(body) + 6, kind) + body


def text(name):
    return struct.pack("<H", len(name.encode())) + name.encode()


def layer(name, *, flags=1, kind=0, depth=0, opacity=255):
    """`kind` is 1 for a group, and 2 for a tilemap of tile set 0."""
    return chunk(0x2004, "HHH6xB3x", flags, kind, depth, opacity, tail=text(name) + bytes(4))


def cel(index, pixels, position=(0, 0), *, opacity=255, z=0, raw=False):
    data, (rows, columns, _) = np.uint8(pixels).tobytes(), np.shape(pixels)
    values = index, *position, opacity, 0 if raw else 2, z, columns, rows
    return chunk(0x2005, "HhhBHh5xHH", *values, tail=data if raw else zlib.compress(data))


def link(index, frame):
    return chunk(0x2005, "HhhBHh5xH", index, 0, 0, 255, 1, 0, frame)


def tilemap(index, codes):
    rows, columns = np.shape(codes)
    values = index, 0, 0, 255, 3, 0, columns, rows, 32, FLIP_X - 1, FLIP_X, FLIP_Y, DIAGONAL
    data = zlib.compress(np.array(codes, "<u4").tobytes())
    return chunk(0x2005, "HhhBHh5xHHHIIII10x", *values, tail=data)


def tile_set(tiles):
    (count, height, width, _), data = np.shape(tiles), zlib.compress(np.uint8(tiles).tobytes())
    return chunk(0x2023, "IIIHH16xHI", 0, 6, count, width, height, 0, len(data), tail=data)


def palette(alphas):
    entries = b"".join(struct.pack("<H4B", 0, 9, 9, 9, alpha) for alpha in alphas)
    return chunk(0x2019, "III8x", len(alphas), 0, len(alphas) - 1, tail=entries)


def tags(*items):
    """Each item is (name, first frame, last frame, direction), and perhaps a repeat count."""
    entries = b"".join(
        struct.pack("<HHBH10x", *[*rest, 0][:4]) + text(name) for name, *rest in items
    )
    return chunk(0x2018, "H8x", len(items), tail=entries)


def slice_keys(name, *keys):
    """Each key is (frame, rectangle, pivot)."""
    entries = b"".join(struct.pack("<IiiIIii", frame, *rect, *pivot) for frame, rect, pivot in keys)
    return chunk(0x2022, "II4x", len(keys), 2, tail=text(name) + entries)


def write(path, size, frames, depth=32):
    """Write a file from a list of chunks for each frame. Frame n lasts 10 + n milliseconds."""
    body = b""
    for number, chunks in enumerate(frames):
        data = b"".join(chunks)
        body += struct.pack("<IHHH2xI", len(data) + 16, 0xF1FA, len(chunks), 10 + number, 0) + data
    header = struct.pack("<IHHHHHI", len(body) + 128, 0xA5E0, len(frames), *size, depth, 3)
    path.write_bytes(header.ljust(128, b"\0") + body)
    return path
