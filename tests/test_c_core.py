"""Builds the C core without Python, and checks it on several compilers and processors.

`simulation.c` and `world_game.c`, in tests/c, each play a scripted game and print a hash of the
results. `kernels.c` checks the kernels of each instruction set that the processor has, and prints
their names.
"""

import functools
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
SEARCHES_HASH = "1de1d1206eddcb23"
WASM_STACK = "-Wl,--stack-first,-z,stack-size=1048576"  # An overflow then stops the program.
HASHES = {"simulation": "2e9316ed7c080c91", "world_game": "95a4e4c6318f365a"}
ARM = "aarch64-linux-gnu-gcc", "-O2", "-static"
SANITIZED = "gcc", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"


@pytest.fixture(scope="module")
def build(program, tmp_path_factory):
    @functools.cache
    def build(compiler, *flags):
        """Compile the core once, and return a function that links a program in tests/c with it."""
        strict = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wvla", "-Werror"]
        command = [program(compiler), *strict, *flags, f"-I{ROOT}/csrc"]
        folder = tmp_path_factory.mktemp("core")
        subprocess.run([*command, "-c", *ROOT.glob("csrc/core/*/*.c")], cwd=folder, check=True)

        def link(name, *options):
            built, inputs = folder / f"{name}.exe", [ROOT / f"tests/c/{name}.c", *options]
            subprocess.run([*command, *inputs, *folder.glob("*.o"), "-lm", "-o", built], check=True)
            return built

        return link

    return build


def output(*command):
    """Run a command, and return the words that it printed."""
    return subprocess.check_output(command, text=True).split()


@pytest.mark.parametrize("level", ["-O0", "-O3"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_hash_is_the_same_for_each_compiler_and_optimisation_level(build, compiler, level):
    link = build(compiler, level)
    supported = output(link("kernels"))
    assert "scalar" in supported
    for source, expected in HASHES.items():
        game = link(source)
        for name in supported:
            assert output(game, name) == [name, expected]


def test_the_hash_is_the_same_on_arm(build, program):
    link, emulator = build(*ARM), program("qemu-aarch64")
    assert output(emulator, link("kernels")) == ["neon", "scalar"]
    for source, expected in HASHES.items():
        game = link(source)
        assert output(emulator, game) == ["neon", expected]
        assert output(emulator, game, "scalar") == ["scalar", expected]


def test_the_hashes_are_the_same_on_webassembly(build, program):
    """This is the only target here on which pointers and size_t have 32 bits."""
    link = build("clang", "--target=wasm32-wasi", "--sysroot=/usr", "-O2")
    node = [program("node"), "--no-warnings", "--experimental-wasi-unstable-preview1"]
    runner = ROOT / "tests/c/run_wasi.js"
    assert output(*node, runner, link("kernels", WASM_STACK)) == ["scalar"]
    for source, expected in HASHES.items():
        assert output(*node, runner, link(source, WASM_STACK)) == ["scalar", expected]
    assert output(*node, runner, link("searches", WASM_STACK))[1] == SEARCHES_HASH


def test_no_kernel_reads_or_writes_out_of_bounds(build):
    assert "scalar" in output(build(*SANITIZED)("kernels"))


@pytest.mark.parametrize("on_arm", [False, True])
def test_searches_break_ties_alike_and_survive_failed_allocations(build, program, on_arm):
    link, runner = (build(*ARM), [program("qemu-aarch64")]) if on_arm else (build(*SANITIZED), [])
    assert output(*runner, link("searches"))[1] == SEARCHES_HASH
    failing = link("searches", "-DFAILING", "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc")
    assert int(output(*runner, failing)[0]) > 200


def test_the_core_compiles_for_windows(build):
    assert build("x86_64-w64-mingw32-gcc", "-O0")("simulation").read_bytes().startswith(b"MZ")


def test_a_failed_allocation_leaves_the_level_or_the_world_unchanged(build):
    link = build("gcc", "-O3")
    for source in HASHES:
        game = link(source, "-DFAILING", "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc")
        assert int(output(game)[0]) > 200
