"""Stands in for a widget's browser half."""

import json
from io import BytesIO

from PIL import Image


def stroke(start, end, *, solid=True, layer=0, tiles=False):
    brush = {"solid": solid, "layer": layer, "tiles": tiles}
    return {"type": "paint", "from": start, "point": end} | brush


class View:
    """Holds the pictures that a widget sends, as board.js does."""

    def __init__(self, widget):
        self.widget, self.pictures = widget, {}
        self.send(type="hello")

    def send(self, **message):
        self.widget._handle(message)
        scene = self.widget._scene
        self.pictures |= {int(number): png for number, png in scene["added"].items()}
        for number in scene["dropped"]:
            self.pictures.pop(number, None)
        return scene

    def commands(self, name):
        return [rest for kind, *rest in json.loads(self.widget._scene["draw"]) if kind == name]

    def color_at(self, x, y):
        """The colour of the frontmost picture that is not transparent at a pixel of the level."""
        for number, left, top, width, height in self.commands("picture")[::-1]:
            if left <= x < left + width and top <= y < top + height:
                image = Image.open(BytesIO(self.pictures[number])).convert("RGBA")
                cell = (x - left) * image.width // width, (y - top) * image.height // height
                *color, alpha = image.getpixel(cell)
                if alpha:
                    return "#" + bytes(color).hex()
        return None
