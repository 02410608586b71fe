"""The demo's scenes. Each is different every time it is drawn."""

from collections.abc import Callable

from workers.video.demo import props
from workers.video.demo.drawing import HEIGHT, STAGE_WIDTH, Stage

DAY_SKIES = (("3d9be9", "dff3ff"), ("6ec6f0", "fff6dc"), ("2b7bd0", "b9e4fb"))
EVENING_SKIES = (("6a5acd", "ffc58a"), ("f2836b", "ffe9b0"))


def _sky(stage: Stage, clouds: int = 3) -> None:
    stage.wash(*stage.random.choice(DAY_SKIES + EVENING_SKIES))
    for x in stage.across(clouds):
        props.cloud(stage.pen.at(x, stage.between(35, 110), stage.between(0.5, 1.1)), stage.random)


def _stars(stage: Stage) -> None:
    stage.wash(*stage.random.choice((("050a24", "27407f"), ("0d0628", "43307a"), ("020c1b", "14507a"))))
    for x in stage.across(130):
        stage.pen.oval("fdfbe8", x, stage.between(0, HEIGHT), stage.between(0.3, 1.5))


def _heading(stage: Stage, speed: float) -> tuple[float, float]:
    return stage.random.choice((-speed, speed)), 0


def _sailing(stage: Stage) -> None:
    _sky(stage)
    horizon = stage.between(180, 230)
    stage.wash(stage.random.choice(("2e9cca", "1fa7b8")), "0b3c78", horizon)
    for x in stage.across(60):
        wave = stage.pen.at(x, y := stage.between(horizon + 6, HEIGHT), (y - horizon + 30) / 110)
        wave.line("a9e0f5", 1.5, -16, 0, -8, -3, 0, 0, 8, -3, 16, 0)
    stage.move(props.boat, stage.between(300, 440), horizon + 65, stage.between(1, 1.45), _heading(stage, 1))


def _driving(stage: Stage) -> None:
    _sky(stage)
    stage.hills("8cc084", 185, 26)
    stage.hills("5fa55a", 220, 14)
    road = stage.between(240, 265)
    stage.pen.box("4a4e57", 0, road, STAGE_WIDTH, 85)
    for x in range(0, STAGE_WIDTH, 80):
        stage.pen.box("f8f4e3", x, road + 56, 44, 4)
    stage.move(props.car, stage.between(340, 400), road + 22, stage.between(1, 1.5), _heading(stage, 3))


def _night(stage: Stage) -> None:
    _stars(stage)
    moon = stage.pen.at(stage.between(200, 540), stage.between(95, 140), stage.between(0.9, 1.4))
    moon.oval("fbf6d9", 0, 0, 48)
    for x, y, radius in ((-16, -14, 10), (18, 8, 8), (-6, 24, 6), (14, -24, 5), (-28, 12, 4)):
        moon.oval("ddd6b4", x, y, radius)
    stage.hills("0a1330", 315, 22)


def _city(stage: Stage) -> None:
    _sky(stage, 2)
    for colour, count, tallest in (("8793b5", 15, 270), (stage.random.choice(("27304d", "34405a")), 11, 240)):
        for x in stage.across(count):
            top, columns = HEIGHT - stage.between(110, tallest), stage.random.randint(3, 5)
            stage.pen.box(colour, x - 25, top, 12 * columns + 6, HEIGHT)
            stage.pen.line(colour, 2, x, top, x, top - stage.between(0, 26))
            for window in range(columns * 15 if count < 15 else 0):
                light = stage.random.choice(("ffe08a", "ffe08a", "5a6a90"))
                stage.pen.box(
                    light, x - 19 + 12 * (window % columns), top + 9 + 16 * (window // columns), 5, 8
                )


def _mountains(stage: Stage) -> None:
    stage.wash(*stage.random.choice(DAY_SKIES))
    for x in stage.random.sample(stage.across(4), 4):
        peak = stage.pen.at(x, stage.between(40, 130), stage.between(1, 1.3))
        peak.shape("75869e", 0, 0, -60, 80, -96, 116, -220, 320, 220, 320, 64, 84)
        peak.shape("56657e", 0, 0, 64, 84, 220, 320, 40, 320, 8, 120)
        peak.shape("ffffff", 0, 0, -60, 80, -76, 98, -44, 86, -30, 112, -10, 88, 8, 120)
        peak.shape("d5e3f3", 0, 0, 8, 120, 28, 88, 48, 108, 52, 86, 74, 100, 64, 84)
    stage.hills("dfeaf6", 300, 16)
    stage.hills("ffffff", 328, 14)


def _balloons(stage: Stage) -> None:
    _sky(stage)
    stage.hills("93c47d", 310, 18)
    stage.hills("5b9a55", 338, 12)
    for x in stage.across(5)[1:4]:
        stage.move(props.balloon, x, stage.between(90, 180), stage.between(0.7, 1.4), (0, -0.5))


def _underwater(stage: Stage) -> None:
    stage.wash(stage.random.choice(("25c2d6", "1e9fe0")), "063a75")
    stage.hills("d9c58b", 335, 12)
    for x in stage.across(12):
        weed = stage.pen.at(x, 350, stage.between(0.6, 1.4))
        weed.line(
            stage.random.choice(("1f9d6b", "52b788", "f07190")), 6, 0, 0, -7, -24, 5, -48, -6, -72, 2, -92
        )
        stage.pen.oval("b5ecf7", x + 20, stage.between(20, 260), stage.between(2, 6))
    for x in stage.across(6)[1:5]:
        stage.move(props.fish, x, stage.between(60, 260), stage.between(0.7, 1.4), _heading(stage, 1))


def _forest(stage: Stage) -> None:
    _sky(stage, 2)
    for ground, tree, y, count in (
        ("9cc5a1", "77ab8b", 215, 17),
        ("5f9e62", "3a7d55", 280, 11),
        ("3f7d3f", "1b5236", 345, 6),
    ):
        stage.hills(ground, y - 14, 8)
        for x in stage.across(count):
            props.pine(stage.pen.at(x, y, stage.between(0.8, 1.2) * (y - 110) / 140), tree)


def _desert(stage: Stage) -> None:
    stage.wash(*stage.random.choice((*EVENING_SKIES, DAY_SKIES[1])))
    stage.pen.oval("fff2b8", stage.between(140, 600), stage.between(60, 120), 36)
    for colour, y in (("d98e4a", 215), ("eab266", 255), ("f6d08a", 300)):
        stage.hills(colour, y, 22)
    for x in stage.across(3):
        ground = stage.between(280, 340)
        props.cactus(stage.pen.at(x, ground, (ground - 200) / 95))


def _sunflowers(stage: Stage) -> None:
    _sky(stage)
    stage.hills("6aa84f", 205, 12)
    for y, count, scale in ((205, 16, 0.35), (235, 9, 0.65), (215, 4, 1.25)):
        for x in stage.across(count):
            props.sunflower(stage.pen.at(x, y + stage.between(-50, 50) * scale, scale))


def _flying(stage: Stage) -> None:
    _sky(stage)
    for x in stage.across(4):
        props.cloud(stage.pen.at(x, stage.between(280, 360), stage.between(1.2, 2)), stage.random)
    stage.move(props.airplane, 370, stage.between(140, 200), stage.between(1.1, 1.6), _heading(stage, 2))


def _launch(stage: Stage) -> None:
    _stars(stage)
    stage.pen.oval(stage.random.choice(("2f80c8", "c8643c", "7b68c8")), stage.between(150, 590), 720, 420)
    stage.move(props.rocket, stage.between(250, 490), 160, stage.between(0.9, 1.25), (0, -1))


def _railway(stage: Stage) -> None:
    _sky(stage, 2)
    stage.hills("a7c4a0", 200, 34)
    stage.hills(stage.random.choice(("7fb069", "c9b458")), 250, 14)
    rail = stage.between(280, 310)
    stage.pen.box("9a9088", 0, rail, STAGE_WIDTH, 18)
    for x in range(0, STAGE_WIDTH, 22):
        stage.pen.box("5b3a29", x, rail + 3, 11, 7)
    stage.pen.line("30343b", 3, 0, rail + 1, STAGE_WIDTH, rail + 1)
    stage.move(props.train, 370, rail, stage.between(1, 1.3), _heading(stage, 2))


SCENES: dict[str, Callable[[Stage], None]] = {
    "a sailing boat at sea": _sailing,
    "a red car on a road": _driving,
    "a night sky with the moon": _night,
    "a city skyline": _city,
    "snowy mountains": _mountains,
    "hot-air balloons": _balloons,
    "fish under water": _underwater,
    "a pine forest": _forest,
    "a desert with cactuses": _desert,
    "a field of sunflowers": _sunflowers,
    "an airplane in the clouds": _flying,
    "a rocket in space": _launch,
    "a steam train": _railway,
}
