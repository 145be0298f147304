"""Draws the README's and the manual's pictures, beside this file."""

from pathlib import Path

from pixcol.cli import main

DOCS = Path(__file__).parent
RECORDING = DOCS.parent / "tests/stored/inputs-1.json"

main(["demo", "-o", str(DOCS / "demo.png")])
main(["play", "--replay", str(RECORDING), "--gif", str(DOCS / "play.gif")])
