import gc
import os
import shutil
import signal
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["pytester"]
os.environ["MPLBACKEND"] = "agg"
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
# A shell makes a background job ignore Ctrl-C, and the tests of Ctrl-C would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

_common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("seeded", derandomize=True, max_examples=60, **_common)
settings.register_profile("long", derandomize=False, max_examples=1000, **_common)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party samples beside the checkout. Skips the test if it is missing."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "samples").is_dir():
        skip_and_report("the tests of third-party sample files, which are not beside the checkout")
    return folder


@pytest.fixture
def quick_collector():
    """Has `gc.collect` look only at the objects that the test makes."""
    gc.freeze()
    yield
    gc.unfreeze()


def skip_and_report(what):
    """Skips a test that CI cannot always run, and has .ci/run name it in its last line."""
    if os.environ.get("PIXCOL_TEST_EVERYTHING") and (report := os.environ.get("PIXCOL_NOT_RUN")):
        with Path(report).open("a", encoding="utf-8") as file:
            print(what, file=file)
    pytest.skip(what)


@pytest.fixture(scope="session")
def left_out():
    return skip_and_report


def lacking(reason):
    """Skips a test because a tool is missing. CI installs every tool, so there it fails instead."""
    (pytest.fail if os.environ.get("PIXCOL_TEST_EVERYTHING") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or lacking(f"{name} is not installed")


@pytest.fixture(scope="session")
def package():
    return lambda name: find_spec(name) or lacking(f"{name} is not installed")


@pytest.fixture(scope="session")
def tester():
    from pixcol.gpu import OverlapTester, UnavailableError

    try:
        tester = OverlapTester()
    except UnavailableError as error:
        lacking(str(error))
    with tester:
        yield tester


@pytest.fixture(scope="session")
def display(program):
    """The environment for a window on a virtual screen."""
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x800x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield os.environ | {
            "DISPLAY": f":{int(server.stdout.readline())}",
            "SDL_VIDEODRIVER": "x11",
        }
        server.terminate()


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs the command line in an empty folder. Returns (status, stdout, stderr)."""
    from pixcol.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
