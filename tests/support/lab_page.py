"""Runs one cell in JupyterLab, on this machine only, and gives the browser's page."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

_OFFLINE = (
    "--LabApp.news_url=",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
)


@contextmanager
def _server(folder):
    homes = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    environment = os.environ | {name: str(folder / name) for name in homes}
    # Otherwise a question about news covers a corner of the page.
    settings = folder / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    local = ["--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={secrets.token_hex()}"]
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        *_OFFLINE,
        *local,
    ]
    with subprocess.Popen(
        command, cwd=folder, env=environment, stderr=subprocess.DEVNULL
    ) as server:
        try:
            deadline = time.monotonic() + 60
            while not (found := list(folder.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html"))):
                assert time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.1)
            yield json.loads(next(found[0].parent.glob("jpserver-*.json")).read_text())
        finally:
            server.terminate()


@contextmanager
def page_with(cell, folder, chromium):
    """On leaving, it checks that the page asked no other host for anything, and had no error."""
    import nbformat
    from playwright.sync_api import expect, sync_playwright

    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)], metadata=kernel)
    nbformat.write(notebook, folder / "try.ipynb")
    expect.set_options(timeout=60_000)
    hosts, errors = set(), []
    with _server(folder) as about, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1300, "height": 1300})
        page.on("request", lambda request: hosts.add(request.url.split("//")[-1].split(":")[0]))
        page.goto(f"{about['url']}lab/tree/try.ipynb?token={about['token']}")
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.on("pageerror", errors.append)
        page.locator(".jp-CodeCell .cm-content").click()
        page.keyboard.press("Control+Enter")
        yield page
        browser.close()
    assert (hosts, errors) == ({"127.0.0.1"}, [])
