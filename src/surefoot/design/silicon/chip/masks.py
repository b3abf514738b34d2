"""From the routed DEF to a GDS and its picture, with KLayout."""

from pathlib import Path

from klayout import db, lay

from surefoot.core.errors import InputError
from surefoot.design.silicon.chip.floorplan import TOP
from surefoot.design.silicon.chip.macro import MACRO
from surefoot.design.silicon.chip.stubs import Stub

LAYERS = {"metal1": 49, "via1": 50, "metal2": 51, "via2": 61, "metal3": 62, "via3": 30, "metal4": 31}
"""MOSIS's numbers for this process."""
OUTLINE_LAYER = "63/0"
COLOURS = {49: 0x4C78A8, 51: 0xB279A2, 62: 0x54A24B, 31: 0xE45756}
PICTURE_PX = 1400


def write_gds(folder: Path, cells_lef: Path, stubs: list[Stub], cell_masks: Path | None) -> tuple[str, ...]:
    """Returns the standard cells that have no masks, and so are outlines with their pins and inner wires."""
    options = db.LoadLayoutOptions()
    options.warn_level = 0
    reading = options.lefdef_config
    reading.read_lef_with_def = False
    reading.lef_files = [str(cells_lef), str(folder / f"{MACRO}.lef")]
    reading.layer_map = db.LayerMap.from_string("\n".join(f"{name} : {n}/0" for name, n in LAYERS.items()))
    reading.layer_map.map(db.LayerInfo("OUTLINE"), len(LAYERS), db.LayerInfo.from_string(OUTLINE_LAYER))
    reading.create_other_layers = False
    reading.macro_resolution_mode = 1
    for shapes in ("routing", "special_routing", "via_geometry", "pins", "lef_pins", "obstructions"):
        setattr(reading, f"{shapes}_suffix", "")
        setattr(reading, f"{shapes}_datatype", 0)
    reading.produce_labels = reading.produce_lef_labels = False
    chip = db.Layout()
    chip.read(str(folder / f"{TOP}.def"), options)
    _fill(chip, _read(folder / f"{MACRO}.gds"), MACRO)
    for stub in stubs:
        chip.cell(MACRO).shapes(chip.layer(LAYERS[stub.layer], 0)).insert(db.DBox(*stub.box_um))
    cells = {each.cell.name for each in chip.cell(TOP).each_inst()} - {MACRO}
    cells = {name for name in cells if not name.startswith("VIA_")}
    masks = _read(cell_masks) if cell_masks else db.Layout()
    outlines = tuple(sorted(name for name in cells if not masks.has_cell(name)))
    for name in cells.difference(outlines):
        _fill(chip, masks, name)
    saving = db.SaveLayoutOptions()
    saving.write_context_info = False
    saving.select_cell(chip.cell(TOP).cell_index())
    chip.write(str(folder / f"{TOP}.gds"), saving)
    return outlines


def draw(gds: Path, picture: Path) -> None:
    """The four metals, on white."""
    view = lay.LayoutView()
    for setting, value in (
        ("background-color", "#ffffff"),
        ("grid-visible", "false"),
        ("text-visible", "false"),
    ):
        view.set_config(setting, value)
    view.load_layout(str(gds))
    view.max_hier()
    for layer in view.each_layer():
        layer.visible = layer.source_layer in COLOURS
        layer.fill_color = layer.frame_color = COLOURS.get(layer.source_layer, 0)
    box = view.active_cellview().cell.dbbox()
    view.zoom_box(box)
    scale = PICTURE_PX / max(box.width(), box.height())
    view.save_image(str(picture), round(scale * box.width()), round(scale * box.height()))


def check_masks(path: Path) -> None:
    _read(path)


def _read(path: Path) -> db.Layout:
    layout = db.Layout()
    try:
        layout.read(str(path))
    except RuntimeError as error:
        raise InputError(
            f"KLayout cannot read it ({error})", "Give a GDS of the OSU 0.35 µm cells.", path
        ) from None
    return layout


def _fill(chip: db.Layout, masks: db.Layout, name: str) -> None:
    """Put a cell's masks in place of its outline."""
    chip.cell(name).clear()
    chip.cell(name).copy_tree(masks.cell(name))
