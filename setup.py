"""Builds the C extension. Everything else is in pyproject.toml."""

import os
from pathlib import Path

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


def files(pattern):
    return sorted(path.as_posix() for path in Path("csrc").glob(pattern))


class Build(build_ext):
    def build_extension(self, extension):
        if self.compiler.compiler_type == "msvc":
            extension.extra_compile_args = ["/std:c11"]
        elif os.environ.get("PIXCOL_SANITIZE"):
            sanitize = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
            # Python's own flags make signed overflow wrap, which would hide it.
            extension.extra_compile_args = ["-std=c11", "-O1", "-g", "-fno-wrapv", *sanitize]
            extension.extra_link_args = sanitize
        else:
            extension.extra_compile_args = ["-std=c11", "-O3", "-g0", "-fvisibility=hidden"]
        super().build_extension(extension)


core = Extension(
    "pixcol._core", files("*/*.c"), depends=files("*/*.h"), include_dirs=[numpy.get_include()]
)
setup(ext_modules=[core], cmdclass={"build_ext": Build})
