"""Masks written and read again, read by other tools' code, and as other tools write them."""

import io
import json
import tracemalloc

import cv2
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from matplotlib.path import Path
from PIL import Image
from pycocotools import mask as reference

from labeling.exchange.formats import placing, registry, tracing
from labeling.exchange.formats.dataset import Binary, Box, Footage, Text, Track
from labeling.exchange.formats.placing import Target
from labeling.masks.rle import Rle
from labeling.table_file import BadFile
from tests.labeling.exchange.archives import opened, read, zipped

HEIGHT, WIDTH = 9, 13
CLASSES = ["background", "a: b #c", "a_ b _c", "瓶/1.0", "train", "photo frames", "label"]
RINGS = np.ones((HEIGHT, WIDTH), bool)
RINGS[1:-1, 1:-1], RINGS[2:-2, 2:-2], RINGS[4, 4] = False, True, False
CHEQUERED = np.indices((HEIGHT, WIDTH)).sum(axis=0) % 2 == 0
pictures = arrays(bool, (HEIGHT, WIDTH)).filter(np.any)


def written(format, tracks, classes=CLASSES, size=(WIDTH, HEIGHT)):
    frames = sorted({box.frame for track in tracks for box in track.boxes})
    footage = Footage(1, "v.mp4", "v", *size, np.arange(4.0), lambda _: None, "train", frames, tracks)
    entries = registry.MASK_WRITERS[format].write({name: {} for name in classes}, [footage])
    return {
        each.path: "".join(each.pieces) if isinstance(each, Text) else each.content
        for each in entries
        if isinstance(each, Text | Binary)
    }


def masked(pixels, frame=0):
    mask = Rle.from_pixels(pixels)
    return Box(frame, *mask.box, mask=mask, boxed=False)


def fitted(content, format=None, size=(WIDTH, HEIGHT), **options):
    """Each object's class and box, and what was skipped or noted."""
    dataset = read(content, format, **options)
    tracks = [
        track
        for source in dataset.sources
        for track in placing.placed(source, Target(*size, 3), None if source.is_video else 0, dataset)
    ]
    said = " ".join([*(cause for _, cause in dataset.skips), *dataset.notes])
    return [(track.object_class, box) for track in tracks for box in track.boxes], said


def as_text(found):
    return sorted((name, box.mask.counts) for name, box in found if box.mask)


def expected(*masks):
    return sorted(
        (name, reference.encode(np.asfortranarray(pixels, np.uint8))["counts"].decode())
        for name, pixels in masks
    )


@pytest.mark.parametrize("format", registry.MASK_WRITERS)
@settings(max_examples=15)
@example([("background", RINGS), ("background", CHEQUERED), (CLASSES[1], np.ones_like(RINGS))])
@given(st.lists(st.tuples(st.sampled_from(CLASSES), pictures), min_size=1, max_size=3))
def test_a_format_gives_back_every_pixel_of_masks_that_overlap(format, masks):
    upload = zipped(written(format, [Track(name, [masked(pixels, 1)]) for name, pixels in masks]))
    assert registry.recognise(opened(upload)) == format.partition("-")[0]
    found, said = fitted(upload)
    assert (as_text(found), len(found), said) == (expected(*masks), len(masks), "")
    assert all(placing.same_place(box, Box(0, *box.mask.box)) for _, box in found)


@settings(max_examples=150)
@example(RINGS)
@example(CHEQUERED)
@given(pictures)
def test_other_rasterisers_fill_our_polygons_to_the_same_pixels(pixels):
    mask, centres = Rle.from_pixels(pixels), np.indices(pixels.shape)[::-1].reshape(2, -1).T + 0.5
    parts = tracing.polygons(mask)
    assert len(parts) == cv2.connectedComponents(pixels.astype(np.uint8))[0] - 1
    for polygons in (parts, [tracing.one_polygon(mask)]):
        filled = reference.merge(
            reference.frPyObjects([each.ravel().tolist() for each in polygons], HEIGHT, WIDTH)
        )
        assert filled["counts"].decode() == expected(("", pixels))[0][1]
        inside = np.any([Path(each).contains_points(centres) for each in polygons], axis=0)
        assert (inside.reshape(pixels.shape) == pixels).all()


@pytest.mark.parametrize("format", ["coco", "cvat-images", "cvat-video", "cvat-video-polygons"])
def test_an_object_with_a_box_and_a_mask_stays_one_object(format):
    both = Box(1, 0.5, 1, 12, 7.25, mask=Rle.from_pixels(RINGS))
    found, _ = fitted(zipped(written(format, [Track(CLASSES[1], [Box(0, 1, 1, 2, 2), both])])))
    assert [(box[1:5], box.mask) for _, box in found] == [((1, 1, 2, 2), None), (both[1:5], both.mask)]


def test_more_objects_and_classes_than_a_palette_has_places_stay_apart():
    masks = [(f"c{number}", np.arange(300).reshape(15, 20) == number) for number in range(300)]
    tracks = [Track(name, [masked(pixels)]) for name, pixels in masks]
    files = written("png-voc", tracks, [name for name, _ in masks], (20, 15))
    assert as_text(fitted(zipped(files), size=(20, 15))[0]) == expected(*masks)


def coco(*segmentations, size=(WIDTH, HEIGHT)):
    image = {"id": 1, "file_name": "a.jpg", "width": size[0], "height": size[1]}
    listed = [{"image_id": 1, "category_id": 1, "segmentation": each} for each in segmentations]
    return {"images": [image], "categories": [{"id": 1, "name": "c"}], "annotations": listed}


def cvat(shapes):
    return f'<annotations><image name="a" width="{WIDTH}" height="{HEIGHT}">{shapes}</image></annotations>'


def block(x, y, width, height, shape=(HEIGHT, WIDTH)):
    pixels = np.zeros(shape, bool)
    pixels[y : y + height, x : x + width] = True
    return pixels


def test_real_polygons_and_crowds_get_the_pixels_that_pycocotools_gives_them(data):
    from pycocotools.coco import COCO

    path = data / "formats/coco/instances_val2017_1img-sample.json"
    theirs = COCO(path)
    [image] = [theirs.imgs[each] for each in theirs.imgToAnns]
    wanted = [
        (theirs.cats[each["category_id"]]["name"], theirs.annToMask(each)) for each in theirs.anns.values()
    ]
    assert as_text(fitted(path.read_bytes(), size=(image["width"], image["height"]))[0]) == expected(*wanted)


def test_cvats_runs_go_along_the_rows_and_a_groups_shapes_are_one_object():
    mask = '<mask label="c" group_id="4" rle="0, 2, 1, 1, 2" left="11" top="1" width="3" height="2"/>'
    polygon = '<polygon label="c" group_id="4" points="1,1;3,1;3,4;1,4"/>'
    found, _ = fitted(cvat(mask + polygon))
    assert as_text(found) == expected(("c", block(11, 1, 2, 1) | block(11, 2, 1, 1) | block(1, 1, 2, 3)))


def test_masks_are_scaled_to_the_footage_and_those_that_cannot_be_are_named():
    runs = Rle.from_pixels(block(2, 1, 3, 4)).to_coco()
    found, said = fitted(coco(runs, [2, 1, 5, 1, 5, 5, 2, 5]), size=(26, 18))
    assert as_text(found) == expected(*[("c", block(4, 2, 6, 8, (18, 26)))] * 2) and "scaled" in said
    found, said = fitted(coco([[1, 1, 5, 5]], [[0, 0, 9e5, 0, 9, 9]], {"size": [2, 2], "counts": [1, 3]}))
    assert len(found) == 3 and not as_text(found)
    assert all(cause in said for cause in ("covers no pixel", "far larger", "not its image's"))
    zigzag = [value for step in range(600) for value in (step % 2 * 4000, step)]
    assert "longer than the limit" in fitted(coco([zigzag], size=(4000, 3000)), size=(4000, 3000))[1]


BAD = {
    "claims 1e\\+06x1e\\+06": coco({"size": [10**6, 10**6], "counts": [0, 10**12]}),
    "claims 90000x90000": cvat('<mask rle="0, 8100000000" left="0" top="0" width="90000" height="90000"/>'),
    "annotations.0: A mask's runs do not add up": coco({"size": [9, 13], "counts": "PPPPPP1"}),
    "do not add up to": cvat('<mask rle="5, -1" left="0" top="0" width="2" height="2"/>'),
    "not in COCO's": coco({"size": [9, 13], "counts": "b'é"}),
    "counts.1": coco({"size": [9, 13], "counts": [200, -83]}),
    "an x and a y": coco([[1, 2, 3, 4, 5]]),
    "labelmap.txt, line 2": zipped({"masks/a.png": "", "labelmap.txt": "a:1,2,3::\nb"}),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_mask_is_refused_with_its_cause(cause):
    with pytest.raises(BadFile, match=cause):
        read(BAD[cause])


def png(pixels, palette=None, ending="PNG", **options):
    image, file = Image.fromarray(pixels), io.BytesIO()
    if palette:
        image.putpalette(palette)
    image.save(file, ending, **options)
    return file.getvalue()


SHAPE = (40, 60)
LEFT, RIGHT = block(4, 4, 20, 24, SHAPE), block(32, 8, 24, 24, SHAPE)
GREY = LEFT.astype(np.uint8) * 255
SPECK = block(50, 2, 1, 1, SHAPE).astype(np.uint8)
SOFT = cv2.GaussianBlur(GREY, (0, 0), 1.5)
NUMBERS = (LEFT + 2 * RIGHT).astype(np.uint8)
PALETTE = [0, 0, 0, 128, 0, 0, 0, 128, 0]
COLOURS = np.reshape(PALETTE, (3, 3)).astype(np.uint8)[NUMBERS]
VOIDED = np.where(block(0, 38, 60, 2, SHAPE), 255, NUMBERS).astype(np.uint8)
ONE, TWO = [("object", LEFT)], [("cap", LEFT), ("wet cap", RIGHT)]
LABELMAP = "# label:color_rgb:parts:actions\r\nbackground:0,0,0::\r\ncap:128,0,0::\r\nwet cap:0,128,0::\r\n"
SAVED = {
    "white on black": ({"masks/a.png": png(np.dstack([GREY] * 3))}, ONE),
    "a stray colour": ({"masks/a.png": png(np.dstack([GREY, GREY, GREY + SPECK * 200]))}, ONE),
    "a stray grey": ({"masks/a.png": png(GREY + SPECK)}, ONE),
    "one bit": ({"a.png": png(LEFT)}, ONE),
    "zero and one": ({"ann/a.png": png(LEFT.astype(np.uint8))}, ONE),
    "sixteen bits": ({"a_mask.png": png(LEFT.astype(np.uint16) * 65535)}, ONE),
    "soft edges": ({"masks/a.png": png(SOFT)}, [("object", SOFT > 127)]),
    "a JPEG": ({"train_masks/a.jpg": png(GREY, ending="JPEG", quality=80)}, ONE),
    "transparency": ({"masks/a.png": png(np.dstack([0 * GREY] * 3 + [GREY]))}, ONE),
    "white first in a palette": ({"masks/a.png": png((~LEFT).astype(np.uint8), [255] * 3 + [0] * 3)}, ONE),
    "a folder for each class": ({"masks/cap/a.png": png(GREY), "masks/wet cap/a.png": png(RIGHT)}, TWO),
    "a palette": (
        {"SegmentationClass/a.png": png(VOIDED, PALETTE + [224, 224, 192] * 253), "labelmap.txt": LABELMAP},
        TWO,
    ),
    "colours": ({"gt/a.png": png(COLOURS), "labelmap.txt": LABELMAP}, TWO),
    "colours that go unsaid": (
        {"gt/a.png": png(COLOURS), "labelmap.txt": "background:::\ncap:::\nwet cap:::"},
        TWO,
    ),
    "CamVid": (
        {"a_L.png": png(COLOURS), "label_colors.txt": "0 128 0\twet cap\n128 0 0\tcap\n0 0 0\tVoid"},
        TWO,
    ),
    "a spreadsheet": (
        {
            "labels/a.png": png(COLOURS),
            "class_dict.csv": "G;Name;R;B;Notes\n0;cap;128,0;0;x\n128;wet cap;0;0;",
        },
        TWO,
    ),
    "Roboflow": (
        {
            "a_mask.png": png(NUMBERS),
            "_classes.csv": "Pixel Value, Class\n0, background\n1, cap\n2, wet cap",
        },
        TWO,
    ),
    "a list": ({"masks/a.png": png(VOIDED), "classes.txt": "_background_\ncap\nwet cap"}, TWO),
    "a list without background": ({"masks/a.png": png(NUMBERS), "classes.txt": "cap\nwet cap"}, TWO),
    "unnamed greys": ({"masks/a.png": png(NUMBERS * 100)}, [("class 100", LEFT), ("class 200", RIGHT)]),
    "instances": ({"instances/a.png": png(NUMBERS.astype(np.uint16) * 700)}, [*ONE, ("object", RIGHT)]),
    "instances with their class": (
        {
            "SegmentationObject/a.png": png(NUMBERS, PALETTE),
            "SegmentationClass/a.png": png(NUMBERS.clip(0, 1)),
            "labelmap.txt": LABELMAP,
        },
        [("cap", LEFT), ("cap", RIGHT)],
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_masks_are_read_as_people_have_them(form):
    files, masks = SAVED[form]
    upload = zipped({f"masks/{name}": content for name, content in (files | {"images/a.jpg": ""}).items()})
    assert [source.image for source in read(upload).sources] == ["masks/images/a.jpg"]
    assert as_text(fitted(upload, size=SHAPE[::-1])[0]) == expected(*masks)


def test_a_public_sets_masks_are_found_for_their_photographs(data):
    folder = data / "masks"
    sources = read(
        zipped({str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.*")}, 0)
    ).sources
    assert len(sources) == len(list(folder.glob("images/*")))
    for source in sources:
        wanted = np.asarray(Image.open(folder / source.origin).convert("L")) > 127
        assert source.image == source.origin.replace("masks", "images").replace(".png", ".jpg")
        assert [(t.object_class, t.boxes[0].parts[0].counts) for t in source.tracks] == expected(
            ("object", wanted)
        )


def test_the_format_can_say_what_values_mean_and_what_is_no_mask_is_named():
    def found(pixels, format, **options):
        return fitted(png(pixels), format, size=SHAPE[::-1], name="a.png", **options)

    assert as_text(found(COLOURS, "png-instances")[0]) == expected(*ONE, ("object", RIGHT))
    assert as_text(found(NUMBERS, "png-binary")[0]) == expected(("object", LEFT | RIGHT))
    noise = np.random.default_rng(0).integers(0, 256, (*SHAPE, 3), np.uint8)
    assert "too many for classes" in found(noise, None)[1] and "photograph" in found(noise[..., 0], None)[1]
    assert "limit of 100 pixels" in found(GREY, None, picture_pixels=100)[1]
    assert "damaged" in fitted(png(GREY)[:50])[1]
    with pytest.raises(BadFile, match="masks take over 900 bytes"):
        found(np.indices(SHAPE)[0] % 2 == 0, None, text_bytes=900)


def test_hundreds_of_masks_on_a_large_picture_take_less_memory_than_one_of_its_size():
    size = (8000, 6000)
    disc = np.hypot(*(np.indices((60, 60)) - 29.5)) < 30
    masks = [Rle.from_pixels(disc, at=(7 * step, 5 * step), size=size[::-1]) for step in range(200)]
    tracks = [Track("c", [Box(0, *mask.box, mask=mask)]) for mask in masks]
    tracemalloc.start()
    try:
        files = written("cvat-images", tracks[:150], ["c"], size)
        polygons = json.loads(
            written("coco-polygons", tracks[150:], ["c"], size)["annotations/instances_train.json"]
        )
        found = fitted(zipped(files), size=size)[0] + fitted(polygons, size=size)[0]
        assert tracemalloc.get_traced_memory()[1] < size[0] * size[1] / 2
    finally:
        tracemalloc.stop()
    assert [box.mask for _, box in found] == masks
