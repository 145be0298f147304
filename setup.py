"""Builds the C extension. Everything else is in pyproject.toml."""

import os
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

STUBS = sorted(path.as_posix() for path in Path("pixcol").rglob("*.pyi"))
WRITE_ENTRY_POINTS = "csrc/python/write_entry_points.py"


def files(pattern):
    return sorted(path.as_posix() for path in Path("csrc").glob(pattern))


def in_parallel(compile_files):
    """Wrap a compiler's `compile` method so that it compiles one file on each processor."""

    def compile_each(sources, **options):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(lambda source: compile_files([source], **options)[0], sources))

    return compile_each


class Build(build_ext):
    def build_extension(self, extension):
        generated = Path(self.build_temp, "generated")
        runpy.run_path(WRITE_ENTRY_POINTS)["write_headers"](Path("pixcol"), generated)
        extension.include_dirs.append(str(generated))
        if self.compiler.compiler_type == "msvc":
            extension.extra_compile_args = ["/std:c11"]
            return super().build_extension(extension)
        # Hide the symbols, or the loader could bind a short name such as `advance` to libc's.
        flags = ["-std=c11", "-fvisibility=hidden"]
        flags.append("-ffp-contract=off")  # csrc/core/base/portable.h says why.
        if sanitizers := os.environ.get("PIXCOL_SANITIZE"):
            extension.extra_link_args = [f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all"]
            # Python compiles with -fwrapv, which would hide signed overflow from the sanitizer.
            flags += ["-O1", "-g", "-fno-wrapv", *extension.extra_link_args]
        else:
            # Packing a point's x and y into a vector costs more than it saves. Loops are still
            # vectorised.
            flags += ["-O3", "-g0", "-fno-tree-slp-vectorize"]
        extension.extra_compile_args = flags
        self.compiler.compile = in_parallel(self.compiler.compile)
        return super().build_extension(extension)


core = Extension(
    "pixcol._core",
    files("**/*.c"),
    depends=[*files("**/*.h"), *STUBS, WRITE_ENTRY_POINTS],
    include_dirs=["csrc", numpy.get_include()],
)
setup(ext_modules=[core], cmdclass={"build_ext": Build})
