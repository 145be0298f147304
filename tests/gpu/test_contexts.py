"""How a tester uses OpenGL: when it waits, the state that it restores, and what it frees."""

import ctypes
import gc
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_int, c_uint, c_void_p
from pathlib import Path

import numpy as np
import pytest
from alarms import alarm

from pixcol import Mask
from pixcol.gpu import OverlapTester, UnavailableError, _context, _moderngl

DISC = Mask.disc(6)
BACK, ALWAYS, EQUAL, STENCIL_REF, OCCLUSION_TEST_RESULT_HP = 0x405, 0x207, 0x202, 0xB97, 0x8166
FRAMEBUFFER, RENDERBUFFER, DEPTH24_STENCIL8, DEPTH_STENCIL = 0x8D40, 0x8D41, 0x88F0, 0x821A
PIXEL_PACK_BUFFER, PIXEL_UNPACK_BUFFER, QUERY_BUFFER = 0x88EB, 0x88EC, 0x9192
SAMPLES_PASSED, QUERY_RESULT, QUERY_RESULT_AVAILABLE = 0x8914, 0x8866, 0x8867


def gl_function(ctx, name, result=None):
    return ctypes.CFUNCTYPE(result)(ctx.mglo._context.load_opengl_function(name))


def count_objects(ctx):
    """How many GL objects of each kind the current context has."""
    ctx.finish()
    kinds = ["Query", "Texture", "Buffer", "Renderbuffer", "Framebuffer", "VertexArray", "Sampler"]
    tests = {kind: gl_function(ctx, f"glIs{kind}", ctypes.c_bool) for kind in [*kinds, "Program"]}
    return {kind: sum(map(test, range(1, 600))) for kind, test in tests.items()}


def test_pending_results_can_be_read_in_any_order(tester):
    pending = [tester.submit(DISC, DISC, (x, 0)) for x in range(8)]
    batch = tester.submit_pairs([(DISC, DISC, (x, 0)) for x in range(8)])
    deadline = time.monotonic() + 20
    while not batch.ready:
        assert time.monotonic() < deadline
    expected = [DISC.overlap_area(DISC, (x, 0)) for x in range(8)]
    assert [one.result() for one in pending[::-1]] == expected[::-1]
    assert tester.overlaps(DISC, DISC)
    assert [one.result() for one in pending] == batch.result().tolist() == expected


def test_only_result_waits_for_the_gpu_and_a_batch_draws_before_it_waits(ctx, intercept):
    calls = []

    def record(index):
        return lambda real, *arguments: (calls.append(arguments[index]), real(*arguments))

    intercept("glBeginQuery", (c_uint, c_uint), record(0))
    intercept("glGetQueryObjectuiv", (c_uint, c_uint, c_void_p), record(1))
    with OverlapTester(ctx) as tester:
        calls.clear()
        assert tester.submit(DISC, DISC).ready in (False, True)
        assert calls == [SAMPLES_PASSED, QUERY_RESULT_AVAILABLE]
        tester.overlap_area_many(Mask.box(400, 400), Mask.box(400, 400), np.zeros((3, 2)))
        assert calls[2:] == [SAMPLES_PASSED] * 3 + [QUERY_RESULT] * 3


def test_one_call_draws_all_the_first_sprites(ctx, intercept):
    instances, discs = [], [Mask.disc(side) for side in range(1, 33)]
    intercept(
        "glDrawArraysInstanced",
        (c_uint, c_int, c_int, c_int),
        lambda real, *arguments: (instances.append(arguments[3]), real(*arguments)),
    )
    with OverlapTester(ctx) as tester:
        instances.clear()
        areas = tester.overlap_area_many(discs, discs, (0, 0))
    assert (areas.tolist(), instances) == ([disc.count() for disc in discs], [32])


@pytest.mark.parametrize(
    ("name", "types", "fault"),
    [
        (
            "glStencilFuncSeparate",
            (c_uint, c_uint, c_int, c_uint),
            lambda real, face, _, *rest: real(face, ALWAYS, *rest),
        ),
        ("glDrawArrays", (c_uint, c_int, c_int), lambda *_: None),
        (
            "glDrawArraysInstanced",
            (c_uint, c_int, c_int, c_int),
            lambda real, *arguments: real(*arguments[:3], 1),
        ),
        ("glEnableVertexAttribArray", (c_uint,), lambda *_: None),
    ],
    ids=["no stencil test", "draws nothing", "no instances", "no attribute"],
)
def test_a_driver_that_miscounts_is_refused(ctx, intercept, name, types, fault):
    before = count_objects(ctx)
    intercept(name, types, fault)
    with pytest.raises(UnavailableError, match="counts pixels wrongly"):
        OverlapTester(ctx)
    assert count_objects(ctx) == before


def test_no_gl_function_is_called_when_macos_says_that_there_is_no_context(
    ctx, intercept, monkeypatch
):
    """There, any GL call would crash, as after pygame.quit()."""
    calls, current = [], [1]
    get_current = ctypes.CFUNCTYPE(c_void_p)(lambda: current[0])
    address = ctypes.cast(get_current, c_void_p).value
    monkeypatch.setattr(_moderngl, "_cgl_function", lambda name: address)
    intercept("glGetString", (c_uint,), lambda *_: calls.append("glGetString"))
    tester, before = OverlapTester(ctx), count_objects(ctx)
    current[0] = None
    with pytest.raises(RuntimeError, match="not the current one"):
        tester.overlaps(DISC, DISC)
    with pytest.raises(RuntimeError, match="must be the current"):
        OverlapTester(ctx)
    tester.close()
    assert (calls, count_objects(ctx)) == ([], before)


FIXED_FUNCTION = """
import ctypes, moderngl, pygame
from pixcol import Mask
from pixcol.gpu import OverlapTester

pygame.display.set_mode((8, 8), pygame.OPENGL)  # a compatibility profile
ctx = moderngl.create_context()

def gl(name, *arguments):
    return ctypes.CFUNCTYPE(ctypes.c_bool)(ctx.mglo._context.load_opengl_function(name))(*arguments)

ALPHA_TEST, POLYGON_STIPPLE, NEVER = 0x0BC0, 0x0B42, 0x0200
gl("glAlphaFunc", NEVER, ctypes.c_float(0))
gl("glPolygonStipple", bytes(128))
ctx.enable_direct(ALPHA_TEST)
ctx.enable_direct(POLYGON_STIPPLE)
tester = OverlapTester(ctx)
print(tester.overlap_area(Mask.box(4, 4), Mask.box(4, 4), (1, 1)), ctx.error)
print(gl("glIsEnabled", ALPHA_TEST), gl("glIsEnabled", POLYGON_STIPPLE))
pygame.quit()
tester.close()
"""


@pytest.mark.slow
def test_a_games_fixed_function_tests_do_not_change_a_count(tester, display, tmp_path):
    command = [sys.executable, "-c", FIXED_FUNCTION]
    out = subprocess.check_output(command, env=display, cwd=tmp_path, text=True)
    assert out.split() == ["9", "GL_NO_ERROR", "True", "True"]


@pytest.mark.parametrize("column", ["offsets", "angles", "scales"])
def test_too_many_pairs_are_refused_before_they_are_copied(tester, column):
    many = np.broadcast_to(np.int32(1), (2**28 + 1, 2) if column == "offsets" else 2**28 + 1)
    tracemalloc.start()
    with pytest.raises(ValueError, match=r"2\^28"):
        tester.overlap_area_many(DISC, DISC, **{"offsets": (0, 0), column: many})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20


@pytest.mark.parametrize("other_has_a_tester", [False, True])
def test_another_current_context_is_an_error_and_is_left_alone(new_context, other_has_a_tester):
    first_ctx = new_context()
    first = OverlapTester(first_ctx)
    pending = first.submit(DISC, DISC)
    other = new_context()
    second = OverlapTester(other) if other_has_a_tester else None  # It has the same GL names.
    before = count_objects(other)
    for call in (lambda: first.overlaps(DISC, DISC), pending.result, lambda: pending.ready):
        with pytest.raises(RuntimeError, match="not the current one"):
            call()
    with first_ctx:
        assert pending.result() == DISC.count()
    with other:
        first.close()
        assert (count_objects(other), other.error) == (before, "GL_NO_ERROR")
        assert second is None or second.overlap_area(DISC, DISC) == DISC.count()


@pytest.mark.skipif(sys.platform != "linux", reason="leaving a `with` block unbinds only on EGL")
def test_having_no_current_context_is_an_error(ctx):
    tester = OverlapTester(ctx)
    with ThreadPoolExecutor() as pool:
        assert "must be the current" in str(pool.submit(OverlapTester, ctx).exception())
    ctx.__exit__(None, None, None)
    with pytest.raises(RuntimeError, match="not the current one"):
        tester.overlaps(DISC, DISC)


def test_the_game_keeps_a_stencil_reference_that_its_bound_framebuffer_cannot_hold(ctx):
    name, value = c_uint(), c_int()
    plain, stencilled = ctx.simple_framebuffer((9, 9)), ctx.framebuffer([ctx.renderbuffer((9, 9))])
    stencilled.use()
    gl_function(ctx, "glGenRenderbuffers")(1, ctypes.byref(name))
    gl_function(ctx, "glBindRenderbuffer")(RENDERBUFFER, name)
    gl_function(ctx, "glRenderbufferStorage")(RENDERBUFFER, DEPTH24_STENCIL8, 9, 9)
    gl_function(ctx, "glFramebufferRenderbuffer")(FRAMEBUFFER, DEPTH_STENCIL, RENDERBUFFER, name)
    gl_function(ctx, "glStencilFunc")(EQUAL, 5, 255)
    plain.use()
    with OverlapTester(ctx) as tester:
        assert tester.overlaps(DISC, DISC)
    stencilled.use()
    gl_function(ctx, "glGetIntegerv")(STENCIL_REF, ctypes.byref(value))
    assert value.value == 5


def test_a_program_released_while_in_use_causes_no_error(ctx, game_tester):
    ctx.simple_framebuffer((9, 9)).use()
    program = ctx.program(
        vertex_shader="#version 330\nvoid main() { gl_Position = vec4(0); }",
        fragment_shader="#version 330\nout vec4 color; void main() { color = vec4(1); }",
    )
    ctx.vertex_array(program, []).render(vertices=3)
    program.release()
    assert game_tester.overlaps(DISC, DISC)
    assert ctx.error == "GL_NO_ERROR"


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
@pytest.mark.parametrize("method", ["overlap_area_many", "submit_many"])
def test_a_signal_stops_a_long_batch_and_leaves_the_game_as_it_was(ctx, game_tester, method):
    def handler(*_):
        with pytest.raises(RuntimeError, match="in the middle of a call"):
            game_tester.overlaps(DISC, DISC)
        raise KeyboardInterrupt

    huge, before = Mask.box(8192, 8192), all_state(ctx)
    with pytest.raises(KeyboardInterrupt), alarm(handler, after=0.3):
        getattr(game_tester, method)(huge, huge, np.zeros((10_000, 2)))
    assert all_state(ctx) == before
    assert game_tester.overlap_area(DISC, DISC) == DISC.count()


def test_a_headless_testers_thread_ends_when_it_is_closed_or_dropped(tester):
    before = threading.active_count()
    closed, dropped = OverlapTester(), OverlapTester()
    assert threading.active_count() == before + 2
    closed.close()
    del dropped
    gc.collect()
    assert threading.active_count() == before


@pytest.mark.skipif(
    sys.platform != "win32", reason="only there does a headless context own a window"
)
def test_a_headless_testers_window_handles_its_messages(tester):
    user32 = ctypes.WinDLL("user32")
    user32.FindWindowW.restype = c_void_p
    window = user32.FindWindowW("glcontext", None)
    assert window
    assert user32.SendMessageTimeoutW(c_void_p(window), 0, None, None, 0, 5000, None)


def test_use_from_another_thread_or_after_close_is_an_error(tester):
    with OverlapTester() as second:
        pending = second.submit(DISC, DISC)
        assert tester.overlaps(DISC, DISC)
        assert second.overlaps(DISC, DISC)
        with ThreadPoolExecutor() as pool:
            for call in (lambda: second.overlaps(DISC, DISC), pending.result, second.close):
                assert "thread" in str(pool.submit(call).exception())
    second.close()
    for call in (lambda: second.overlaps(DISC, DISC), pending.result, lambda: pending.ready):
        with pytest.raises(RuntimeError, match="closed"):
            call()


def test_a_nested_query_or_a_released_game_context_is_an_error(ctx):
    with OverlapTester(ctx) as tester:
        with ctx.query(samples=True), pytest.raises(RuntimeError, match="another occlusion query"):
            tester.overlaps(DISC, DISC)
        ctx.release()
        with pytest.raises(RuntimeError, match="released"):
            tester.overlaps(DISC, DISC)


def test_a_headless_tester_leaves_the_games_context_current(game_tester, ctx):
    with OverlapTester() as other:
        assert other.overlaps(DISC, DISC)
        assert game_tester.overlaps(DISC, DISC)
    assert game_tester.overlaps(DISC, DISC)
    assert sys.modules["moderngl"].get_context() is ctx


def all_state(ctx):
    """Read every state value in OpenGL's enum ranges, without relying on the tester's own list."""
    get, state = gl_function(ctx, "glGetIntegerv"), {}
    names = [*range(0x0B00, 0x0E00), *range(0x3000, 0x3008), *range(0x8000, 0x8E28)]
    names.append(QUERY_BUFFER + 1)  # its binding
    names.remove(OCCLUSION_TEST_RESULT_HP)  # Any query sets it, and reading it clears it.
    for name in names:
        values = (ctypes.c_int * 1024)()
        get(name, values)
        state[hex(name)] = values[:4]
    assert ctx.error  # Reading it clears the error that the invalid enums caused.
    return state


def test_the_games_gl_state_is_preserved_and_does_not_affect_counts(ctx):
    ctx.simple_framebuffer((9, 9)).use()
    ctx.fbo.viewport, ctx.fbo.scissor = (1, 2, 3, 4), (2, 1, 1, 1)
    ctx.fbo.color_mask = False, True, False, True
    ctx.enable(ctx.BLEND | ctx.DEPTH_TEST | ctx.CULL_FACE | ctx.RASTERIZER_DISCARD)
    ctx.enable_direct(0x3001)
    ctx.wireframe, ctx.cull_face = True, "front_and_back"
    ctx.texture((2, 2), 4).use(0)
    ctx.sampler().use(0)
    gl_function(ctx, "glStencilFuncSeparate")(BACK, 0x0200, 5, 6)
    gl_function(ctx, "glStencilMask")(0)
    for name in (0x0CF2, 0x0CF4, 0x0D02, 0x0D03):
        gl_function(ctx, "glPixelStorei")(name, 3)
    for target in (PIXEL_PACK_BUFFER, PIXEL_UNPACK_BUFFER, QUERY_BUFFER):
        gl_function(ctx, "glBindBuffer")(target, ctx.buffer(reserve=4).glo)
    before = all_state(ctx)
    with OverlapTester(ctx) as tester:
        passes = tester.passes(DISC, DISC, (1, 2))
        assert passes.count == passes.passed.sum() == DISC.overlap_area(DISC, (1, 2))
        assert ctx.error == "GL_NO_ERROR"
        assert all_state(ctx) == before
    assert all_state(ctx) == before


def test_no_gl_objects_or_memory_leak(ctx):
    def work(batches):
        for _ in range(batches):
            tester.overlap_area_many(DISC, DISC, np.zeros((100, 2)))
            tester.submit(DISC, DISC)  # Its result is never read.

    before = count_objects(ctx)
    with OverlapTester(ctx) as tester:
        work(2)
        settled = count_objects(ctx)
        tracemalloc.start()
        work(5)
        used = tracemalloc.get_traced_memory()[0]
        work(20)
        growth = tracemalloc.get_traced_memory()[0] - used
        tracemalloc.stop()
        assert count_objects(ctx) == settled != before
        assert growth < 40_000
    assert count_objects(ctx) == before


@pytest.mark.slow
def test_a_tester_does_not_change_a_pygame_windows_frames(tester, display, tmp_path):
    script = Path(__file__).with_name("window_check.py")
    out = subprocess.check_output([sys.executable, script], env=display, cwd=tmp_path, text=True)
    assert int(out.split()[0]) >= 8


def info_without_egl(env, folder):
    env = env | {"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}
    command = [sys.executable, "-m", "pixcol", "info"]
    return subprocess.check_output(command, env=env, cwd=folder, text=True)


@pytest.mark.slow
def test_a_headless_tester_uses_glx_without_egl(tester, display, tmp_path):
    assert info_without_egl(display, tmp_path).endswith(("software\n", "hardware\n"))


@pytest.mark.skipif(sys.platform != "linux", reason="hides the drivers from libglvnd")
@pytest.mark.slow
def test_without_gl_one_error_says_what_to_install(tester, tmp_path):
    out = info_without_egl(os.environ | {"GLCONTEXT_LINUX_LIBX11": "none.so"}, tmp_path)
    assert all(words in out for words in ("tried EGL", "GLX", "apt install libegl1"))


@pytest.mark.parametrize(
    ("platform", "words"), [("win32", "WGL.*driver"), ("darwin", "CGL.*macOS")]
)
def test_the_advice_suits_the_platform(monkeypatch, platform, words):
    def fail(**settings):
        raise Exception("no context")

    monkeypatch.setattr(_context, "create_context", fail)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(UnavailableError, match=words) as caught:
        _context._create_headless_context()
    assert "apt" not in str(caught.value)


WITHOUT_MODERNGL = """
import importlib.metadata, sys

def version(name, real=importlib.metadata.version):
    return real(name.replace("moderngl", "moderngl-is-missing"))

sys.modules["moderngl"], importlib.metadata.version = None, version
import pixcol.cli, pixcol.gpu, pixcol.io, pixcol.testing
pixcol.gpu.Sprite([[1]], angle=30)
sys.exit(pixcol.cli.main(["info"]))
"""


@pytest.mark.slow
def test_without_moderngl_all_else_works_and_info_says_what_to_install(tmp_path):
    out = subprocess.check_output([sys.executable, "-c", WITHOUT_MODERNGL], cwd=tmp_path, text=True)
    assert "moderngl  not installed" in out
    assert 'pip install "pixcol[gpu]"' in out
