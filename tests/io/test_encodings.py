"""Text files give the same level in every encoding that the manual lists."""

import json

import pytest
from maps import layer, picture, tmx

from pixcol import Mask, load, load_frames

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Left to choose among all code pages, a detector takes these for Polish, Thai or Chinese.
WESTERN_NAMES = ["é", "Süd", "Forêt", "Größe", "Jardín", "Colisões", "Cœur", "Arrière-plan", "5 €"]
OTHER_NAMES = ["Земля", "Podłoga", "地面", "🙂"]


def as_xml(folder, name):
    return tmx(folder, layer([[1, 0]], name), size=(2, 1), cell=(1, 1)).read_text("utf-8")


def as_json(folder, name, padding=""):
    size = {"width": 2, "height": 1}
    layers = [size | {"type": "tilelayer", "name": name, "data": [1, 0]}]
    head = {"padding": padding, "tilewidth": 1, "tileheight": 1, "tilesets": []}
    return json.dumps(head | size | {"layers": layers}, ensure_ascii=False)


def solid_cells(folder, data, name):
    (folder / "map").write_bytes(data)
    return load(folder / "map", layer=name, solid="cells").to_mask()


@pytest.mark.parametrize("write", [as_xml, as_json])
@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_layer_names_keep_their_letters(tmp_path, write, encoding):
    for name in WESTERN_NAMES + (OTHER_NAMES if encoding in UNICODE else []):
        data = write(tmp_path, name).encode(encoding)
        assert solid_cells(tmp_path, data, name) == Mask([[1, 0]])


@pytest.mark.parametrize("declared", ["windows-1252", "ISO-8859-1", "UTF-16", "unheard-of"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Süd", "Süd2", "a", "ab"])
def test_an_xml_declaration_need_not_be_true(tmp_path, declared, encoding, name):
    data = as_xml(tmp_path, name).replace("UTF-8", declared).encode(encoding)
    assert solid_cells(tmp_path, data, name) == Mask([[1, 0]])


DECLARED = {
    "windows-874": "พื้น",
    "windows-1250": "Podłoga",
    "windows-1251": "Земля",
    "windows-1252": "Cœur",
    "windows-1253": "Έδαφος",
    "windows-1254": "Çatı",  # noqa: RUF001
    "windows-1255": "קיר",
    "windows-1256": "جدار",
    "windows-1257": "Žemė",
    "windows-1258": "Đá",
    "Shift_JIS": "地面",
    "GBK": "地面",
    "Big5": "牆壁",
    "EUC-KR": "바닥",
    "KOI8-R": "Земля",
    "ISO-8859-2": "Ściany",
}


@pytest.mark.parametrize("padding", [0, 300_000])
@pytest.mark.parametrize(("declared", "name"), DECLARED.items())
def test_xml_is_read_in_the_code_page_that_it_declares(tmp_path, declared, name, padding):
    text = as_xml(tmp_path, name).replace("<layer", " " * padding + "<layer")
    codec = declared.replace("windows-", "cp")
    data = text.replace("UTF-8", declared).encode(codec)
    assert solid_cells(tmp_path, data, name) == Mask([[1, 0]])
    # With a declaration that still says UTF-8 the name is unreadable, but the map loads.
    assert solid_cells(tmp_path, text.encode(codec), None) == Mask([[1, 0]])


@pytest.mark.parametrize("name", WESTERN_NAMES)
def test_western_names_under_a_stale_declaration_in_a_long_file(tmp_path, name):
    text = as_xml(tmp_path, name).replace("<layer", f"<!-- {'0,' * 20_000} --><layer")
    assert solid_cells(tmp_path, text.encode("cp1252"), name) == Mask([[1, 0]])


def test_a_tile_set_and_a_template_have_declarations_of_their_own(tmp_path):
    head = '<?xml version="1.0" encoding="windows-1251"?>'
    picture(tmp_path / "стена.png", [[1, 0]])
    tile_set = '<tileset tilewidth="2" tileheight="1"><image source="стена.png"/></tileset>'
    template = '<template><tileset firstgid="1" source="я.tsx"/><object gid="1"/></template>'
    (tmp_path / "я.tsx").write_text(head + tile_set, "cp1251")
    (tmp_path / "a.tx").write_text(head + template, "cp1251")
    objects = '<objectgroup><object template="a.tx" y="1"/></objectgroup>'
    assert load(tmx(tmp_path, objects, size=(2, 1), cell=(1, 1))).to_mask().count() == 1


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late_in_a_large_file(tmp_path, encoding):
    data = as_json(tmp_path, "Forêt", padding="0," * 300_000).encode(encoding)
    assert solid_cells(tmp_path, data, "Forêt") == Mask([[1, 0]])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, name) for text in ("1", "1\r\n") for name in ("utf-8", "utf-8-sig", "utf-16")),
        ("1\xa0", "cp1252"),
        ('"1"\r\n', "utf-16-le"),
        ('"1"\r\n', "utf-16-be"),
    ],
)
def test_a_very_short_file(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert load(tmp_path / "a.csv", tile_size=1).to_mask() == Mask([[1]])


@pytest.mark.parametrize("symbols", [bytes(range(0x80, 0x9A)), bytes(range(1, 9))])
def test_a_carts_code_may_hold_any_bytes(tmp_path, symbols):
    cart = b"pico-8 cartridge\n__lua__\n?'%s'\n__gfx__\n000000001\n__map__\n01\n" % symbols
    (tmp_path / "a.p8").write_bytes(cart)
    assert load(tmp_path / "a.p8").to_mask().count() == 1


def test_an_empty_file_is_called_empty_wherever_it_is_read(tmp_path):
    for name in ("tiles.tsx", "sheet.json"):
        (tmp_path / name).touch()
    with pytest.raises(ValueError, match="tiles.tsx: the file is empty"):
        load(tmx(tmp_path, '<tileset firstgid="1" source="tiles.tsx"/>', layer([[1, 0], [0, 0]])))
    with pytest.raises(ValueError, match="sheet.json: the file is empty"):
        load_frames(tmp_path / "sheet.json")


def test_a_sheet_s_json_that_starts_with_a_comment_is_not_taken_for_a_picture(tmp_path):
    (tmp_path / "sheet.json").write_text('// hero\n{"frames": []}')
    with pytest.raises(ValueError, match="not valid JSON.*line 1"):
        load_frames(tmp_path / "sheet.json")
