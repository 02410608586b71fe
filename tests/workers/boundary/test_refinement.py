import cv2
import numpy as np
import pytest

from tests.benchmarks.boundary.annotator import Annotator
from tests.workers.boundary.scenes import BOX, scene
from workers.boundary import (
    INPUTS,
    Accept,
    BadInput,
    Carried,
    Click,
    Existing,
    Pins,
    Prompt,
    Refinement,
    Stroke,
    Trace,
    UnsupportedSegmenter,
    load_segmenter,
)
from workers.boundary.grid import inside
from workers.boundary.outlines import fill, signed_distance

PICTURE, TRUTH = scene()
PERSON = Annotator(TRUTH)
RING = TRUTH & (np.arange(240) < 160)
RING_BOX = (40, 40, 100, 100)
LARGE = 4  # times the scene's size: more pixels than the grid has cells


def overlap(mask, other):
    return (mask & other).sum() / (mask | other).sum()


def work(refinement, person, most=25):
    """Traces what is asked for while it pays."""
    inputs = []
    while (step := refinement.after(inputs)).pays:
        assert len(inputs) < most
        inputs.append(person.trace(step.region.window)[0])
    return step, inputs


def test_a_box_becomes_a_mask_with_a_hole_and_a_part_at_the_edge_and_then_work_stops_paying(refine):
    step, _ = work(refine(PICTURE, Prompt(box=BOX)), PERSON)
    assert PERSON.error(step.mask) < 0.5
    assert not step.mask[90, 90] and step.mask[90, -1]


def test_colour_alone_finds_a_distinct_object():
    step, _ = work(Refinement(PICTURE, Prompt(box=BOX)), PERSON)
    assert PERSON.error(step.mask) < 0.5


@pytest.mark.parametrize(
    "start",
    [
        Prompt(box=RING_BOX),
        Prompt(clicks=(Click((55, 90), True), Click((125, 90), True), Click((90, 90), False))),
        Prompt(polygon=((90, 35), (140, 60), (140, 120), (90, 145), (40, 120), (40, 60))),
    ],
)
def test_each_start_finds_the_object(refine, start):
    assert overlap(refine(PICTURE, start).after([]).mask, RING) > 0.8  # 0.84 with its hole filled


def test_a_carried_mask_follows_the_tracks_box_and_leaves_less_to_look_at(refine):
    earlier = np.zeros((300, 300), bool)
    earlier[20:220, 50:250] = inside(RING, RING_BOX).repeat(2, 0).repeat(2, 1)
    carried = refine(PICTURE, Carried(earlier, (50, 20, 200, 200), RING_BOX)).after([])
    fresh = refine(PICTURE, Prompt(box=RING_BOX)).after([])
    assert overlap(carried.mask, RING) > 0.99
    assert carried.heat.sum() < fresh.heat.sum()


def test_the_region_shown_is_where_a_mask_is_wrong(refine):
    bitten = RING.copy()
    bitten[70:110, 118:] = False
    step = refine(PICTURE, Existing(bitten)).after([])
    heat = np.zeros(TRUTH.shape)
    inside(heat, step.heat_window)[:] = step.heat
    assert step.pays and inside(RING & ~bitten, step.region.window).any()
    assert heat[RING & ~bitten].mean() > 2 * heat[bitten].mean()


@pytest.mark.parametrize("scale", [1, LARGE])
def test_an_existing_mask_changes_only_where_the_person_works(refine, scale):
    picture, mask = scene(scale)
    mask[3, 5], mask[90 * scale, 55 * scale] = True, False
    refinement = refine(picture, Existing(mask))
    assert (refinement.after([]).mask == mask).all()

    inputs = [
        Stroke(((20.5, 20.5), (40.5, 20.5)), 2, True),
        Stroke(((130.2 * scale, 90.2 * scale),), 0.1, False),
    ]
    rows, columns = np.indices(mask.shape)
    expected = mask | (np.hypot(columns - np.clip(columns, 20, 40), rows - 20) <= 2)
    expected[int(90.2 * scale), int(130.2 * scale)] = False
    assert (refinement.after(inputs).mask == expected).all()

    window = (200 * scale, 0, 40 * scale, 180 * scale)
    inside(expected, window)[:] = False
    assert (refinement.after([*inputs, Trace(window, ())]).mask == expected).all()


@pytest.mark.parametrize("scale", [1, LARGE])
def test_a_trace_overrules_the_picture_and_an_accepted_region_stays(refine, scale):
    picture, _ = scene(scale)
    refinement = refine(picture, Prompt(box=tuple(np.multiply(RING_BOX, scale).tolist())))
    kept, window = (tuple(scale * n for n in box) for box in [(30, 30, 50, 120), (90, 30, 100, 100)])
    before = refinement.after([]).mask
    triangle = tuple((x * scale, y * scale) for x, y in [(90, 40), (180, 80), (90, 120)])
    step = refinement.after([Accept(kept), Trace(window, (triangle,))])
    drawn = fill([triangle], before.shape)
    assert (inside(step.mask, kept) == inside(before, kept)).all()
    off = inside(np.abs(signed_distance(drawn)) * (step.mask != drawn), window)
    assert off.max() <= scale + 0.5
    assert refinement.region(window).gain == refinement.region(kept).gain == 0

    region = refinement.region(window)
    assert (len(region.rings), region.tolerance) == (1, scale)
    assert overlap(fill(region.rings, drawn.shape), drawn) > 0.95


def test_the_picture_supplies_the_detail_between_a_traces_points(refine):
    trace, _ = PERSON.trace((0, 0, 240, 180))
    step = refine(PICTURE, Prompt(box=BOX)).after([trace])
    assert PERSON.error(step.mask) < PERSON.error(fill(trace.rings, TRUTH.shape)) / 2


def test_a_regions_cost_is_about_the_points_that_tracing_it_takes(refine):
    refinement = refine(PICTURE, Existing(RING))
    for window in [(20, 20, 140, 140), (30, 30, 70, 70), (0, 0, 30, 30)]:
        assert refinement.region(window).cost == pytest.approx(PERSON.trace(window)[1], rel=0.5)


def test_a_large_picture_is_cut_at_its_own_resolution(refine):
    picture, truth = scene(LARGE)
    person = Annotator(truth)
    step, _ = work(refine(picture, Prompt(box=tuple(np.multiply(BOX, LARGE).tolist()))), person)
    assert person.error(step.mask) < 0.5


def test_a_pin_draws_the_boundary_to_it_and_leaves_the_far_side(refine):
    mask = refine(PICTURE, Existing(RING)).after([Pins((30, 30, 130, 130), ((146, 90.5),))]).mask
    assert mask[90, 130:145].all() and not mask[90, 147:].any()
    assert (mask[:, :100] == RING[:, :100]).all()


def test_a_click_adds_a_part_to_an_existing_mask(refine):
    mask = refine(PICTURE, Existing(np.zeros_like(TRUTH))).after([Click((225, 90), True)]).mask
    assert overlap(mask, TRUTH & ~RING) > 0.9


@pytest.mark.parametrize("scale", [1, LARGE])
def test_undo_and_a_replay_from_json_give_the_same_steps(refine, scale):
    picture, truth = scene(scale)
    start = Prompt(box=tuple(np.multiply(BOX, scale).tolist()))
    window = tuple(scale * n for n in (30, 30, 80, 80))
    inputs = [
        Annotator(truth).trace(window)[0],
        Click((225 * scale, 90 * scale), False),
        Pins(window, ((45 * scale, 50 * scale),)),
        Accept(tuple(scale * n for n in (100, 60, 50, 50))),
        *(Stroke(((10.0 * n, 10.0),), 3, True) for n in range(14)),  # more than there are snapshots
    ]
    refinement = refine(picture, start)
    steps = {count: refinement.after(inputs[:count]) for count in (0, 1, 2, 4, 17, 18)}
    replayed = refine(picture, start).after(INPUTS.validate_json(INPUTS.dump_json(inputs)))
    for step, again in [
        (steps[18], replayed),
        *((steps[n], refinement.after(inputs[:n])) for n in (17, 2, 0)),
    ]:
        assert (step.mask == again.mask).all() and (step.heat == again.heat).all()
        assert (step.region, step.pays) == (again.region, again.pays)


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (40, 2)])
@pytest.mark.parametrize("with_sam", [True, False])
def test_pictures_smaller_than_a_region_work(refine, size, with_sam):
    whole = (0, 0, *size)
    refinement = (refine if with_sam else Refinement)(cv2.resize(PICTURE, size), Prompt(box=whole))
    inputs = [Pins(whole, ((0.5, 0.5),)), Accept(whole), Trace(whole, ())]
    assert refinement.after(inputs[:2]).mask.shape == size[::-1]
    step = refinement.after(inputs)
    assert not step.mask.any() and step.region is None and not step.pays


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (Prompt(), "Start with"),
        (Prompt(clicks=(Click((5, 5), False),)), "Start with"),
        (Prompt(box=(300, 0, 10, 10)), "outside"),
        (Prompt(box=(0, 0, 0, 10)), "one pixel"),
        (Prompt(box=(0, 0, float("nan"), 10)), "not a number"),
        (Prompt(polygon=((0, 0), (5, 5))), "at least 3"),
        (Existing(TRUTH[1:]), "240 by 180"),
        (Carried(TRUTH, (0, 0, 0, 0), BOX), "one pixel"),
    ],
)
def test_a_bad_start_is_refused_with_its_cause(start, cause):
    with pytest.raises(BadInput, match=cause):
        Refinement(PICTURE, start)


def test_a_bad_input_is_refused_with_its_cause_and_harms_nothing():
    refinement, window = Refinement(PICTURE, Existing(TRUTH)), (0, 0, 50, 50)
    for given, cause in [
        (Click((-1, 5), True), "outside"),
        (Accept((200, 0, 50, 50)), "within the picture"),
        (Trace(window, (((0, 0), (5, 5), (float("inf"), 0)),)), "not a number"),
        (Pins(window, ()), "at least 1"),
        (Pins(window, ((1, 1),) * 65), "at most 64"),
        (Stroke(((5, 5),), 0, True), "radius"),
        (Stroke(((-50, 5),), 3, True), "outside"),
    ]:
        with pytest.raises(BadInput, match=cause):
            refinement.after([Accept(window), given])
    assert (refinement.after([]).mask == TRUTH).all()


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(UnsupportedSegmenter, match=r"lacks config\.json"):
        load_segmenter(str(tmp_path))
