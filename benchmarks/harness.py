"""What the benchmark scripts share: timing, checking that answers match, and printing tables."""

import argparse
import ctypes
import gc
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import numpy as np
import pygame

import pixcol


def best_times(*functions, repeats=9, in_a_row=1, clock=time.perf_counter):
    """Return each function's shortest time in seconds, over `repeats` turns of `in_a_row` calls.

    The functions take turns, so that a period of load on the machine slows all of them alike.
    """
    best = [float("inf")] * len(functions)
    gc.disable()
    for _ in range(repeats):
        for index, function in enumerate(functions):
            for _ in range(in_a_row):
                start = clock()
                function()
                best[index] = min(best[index], clock() - start)
    gc.enable()
    return best


def best_cpu_times(*functions, repeats=5, in_a_row=3):
    """`best_times` for functions that use one thread and take very different times.

    It counts CPU time, since other programs would interrupt the slow functions more often. Each
    makes several calls in its turn, so that the later ones find their data in the cache.
    """
    return best_times(*functions, repeats=repeats, in_a_row=in_a_row, clock=time.thread_time)


def compile_library(compiler, source, *flags):
    """Compile a source file in this folder as a shared library, and load it."""
    with tempfile.TemporaryDirectory() as folder:
        path, library = Path(__file__).with_name(source), Path(folder, "library.so")
        command = [compiler, "-O3", "-shared", "-fPIC", path, *flags, "-o", library]
        subprocess.run(command, check=True)
        return ctypes.CDLL(str(library))


def check_equal(what, ours, theirs):
    """Exit with an error if two results differ, since their times could not be compared."""
    if not np.array_equal(ours, theirs):
        sys.exit(f"{what}: the answers differ")


def format_ratio(ratio):
    return f"{ratio:.0f}x" if ratio >= 10 else f"{ratio:.2g}x"


def format_duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9)):
        if seconds >= 0.9995 * size or unit == "ns":
            return f"{seconds / size:.3g} {unit}"


def surface_of(array):
    """Convert a boolean array to a pygame.Surface that is opaque where the array is True."""
    rgba = np.repeat(array[..., None].astype(np.uint8) * 255, 4, axis=2)
    return pygame.image.frombytes(rgba.tobytes(), array.shape[::-1], "RGBA")


def pygame_mask(array):
    return pygame.mask.from_surface(surface_of(array))


def resident_bytes(kind="VmRSS"):
    """Return this process's resident memory, or its peak if `kind` is "VmHWM". Linux only."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(kind))


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(": ", 1)[1] for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor()


class Report:
    """Parses `--seed`, prints results as Markdown tables, and counts the missed targets."""

    def __init__(self, description, *others):
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--seed", type=int, default=0)
        self.rng = np.random.default_rng(parser.parse_args().seed)
        self.missed = 0
        versions = [f"Python {platform.python_version()}", f"pygame-ce {pygame.__version__}"]
        print(", ".join([processor(), pixcol.simd(), *versions, *others]))

    def table(self, *headings):
        print()
        self.row(*headings)
        self.row(*["---"] * len(headings))

    def row(self, *cells):
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)

    def at_least(self, ratio, target, goal=None):
        """Return the ratio and target cells for a ratio that must reach `target`.

        `goal` is a higher aim. Missing it is shown in the table, but does not fail the script.
        """
        shown, target_text = self._ratio_cells(ratio, ratio >= target, f"{target:g}x")
        if goal:
            target_text += f"; goal {goal:g}x" + (", not met" if ratio < goal else "")
        return shown, target_text

    def at_most(self, ratio, target):
        """Return the ratio and target cells for a ratio that must not exceed `target`."""
        return self._ratio_cells(ratio, ratio <= target, f"at most {target:g}x")

    def _ratio_cells(self, ratio, met, target):
        self.missed += not met
        return format_ratio(ratio), target + ("" if met else " MISSED")

    def finish(self):
        """Exit, with status 1 if any target was missed."""
        sys.exit(1 if self.missed else 0)
