"""The things in the demo's scenes, each drawn around its own origin."""

from random import Random

import numpy as np

from workers.video.demo.drawing import Pen

BRIGHT = ("e63946", "f77f00", "ffc93c", "2a9d8f", "3a86ff", "9b5de5", "f15bb5")


def cloud(pen: Pen, random: Random) -> None:
    for x, radius in ((-30, 15), (-10, 24), (16, 19), (36, 12)):
        pen.oval("ffffff", x, -radius * random.uniform(0.5, 0.7), radius)
    pen.oval("ffffff", 2, -1, 54, 11)


def boat(pen: Pen, random: Random) -> None:
    pen.oval("d8f1fa", -6, 17, 84, 5)
    pen.line("5b3a29", 3, 0, 0, 0, -156)
    pen.shape("fffdf7", -5, -148, -5, -18, -68, -18, -44, -82)
    pen.shape(random.choice(("fffdf7", "ffe8c2", *BRIGHT[:3])), 5, -138, 42, -80, 66, -16, 5, -18)
    pen.shape("e63946", 0, -158, 0, -147, -22, -152)
    pen.shape(random.choice(("7a3e1d", "14213d", "f8f9fa")), -72, -8, 82, -10, 54, 17, -58, 17)
    pen.line("f4d35e", 2, -67, -1, 72, -2)


def car(pen: Pen, random: Random) -> None:
    red = random.choice(("d90429", "e5252a", "c1121f"))
    pen.oval("2b2d33", 0, 17, 104, 6)
    pen.shape(red, -98, 2, -100, -24, -72, -32, -48, -60, 20, -60, 52, -33, 92, -25, 102, -12, 100, 2)
    pen.shape("cfeaf7", -60, -33, -43, -54, -14, -54, -14, -33)
    pen.shape("cfeaf7", -8, -33, -8, -54, 17, -54, 41, -33)
    pen.oval("fff3b0", 94, -17, 6, 4)
    pen.line("7d0b16", 1, -11, -30, -11, -2)
    for x in (-58, 60):
        pen.oval("17181c", x, 0, 19)
        pen.oval("c9ced6", x, 0, 10)


def balloon(pen: Pen, random: Random) -> None:
    colours = random.sample(BRIGHT, 2)
    turn = np.linspace(0, 2.3, 24)
    x, y = np.append(52 * np.sin(turn), 11), np.append(-54 * np.cos(turn), 68)
    for stripe, width in enumerate((1, 0.78, 0.5, 0.18)):
        pen.shape(colours[stripe % 2], *np.c_[x * width, y].ravel(), *np.c_[-x * width, y][::-1].ravel())
    pen.line("4a3222", 1, -10, 68, -8, 84, 8, 84, 10, 68)
    pen.box("8a5a2b", -10, 83, 20, 14)


def fish(pen: Pen, random: Random) -> None:
    colour = random.choice(("ff7b00", "ffd60a", "ff5d73", "ff9e00"))
    pen.shape(colour, -28, 0, -62, -22, -54, 0, -62, 22)
    pen.shape(colour, -18, -16, -10, -35, 16, -20)
    pen.oval(colour, 0, 0, 40, 23)
    pen.oval("fffaf0", -14, 0, 4, 20)
    pen.oval("fffaf0", 8, 0, 4, 22)
    pen.oval("ffffff", 25, -6, 6)
    pen.oval("111111", 26, -6, 3)


def airplane(pen: Pen, random: Random) -> None:
    livery = random.choice(BRIGHT)
    pen.shape("aeb9c7", 22, -8, -26, -50, -42, -50, -18, -8)
    pen.shape(livery, -76, -10, -108, -56, -124, -56, -112, -2)
    pen.shape("f5f7fa", -120, -12, 84, -15, 84, 15, -72, 15)
    pen.oval("f5f7fa", 84, 0, 38, 15)
    pen.shape("24405e", 96, -9, 106, -9, 113, -3, 96, -3)
    for x in range(-66, 84, 12):
        pen.oval("24405e", x, -4, 2.6)
    pen.shape("c3ccd8", 32, 7, -38, 66, -58, 66, -16, 7)
    pen.oval(livery, 10, 32, 17, 8)


def rocket(pen: Pen, random: Random) -> None:
    trim = random.choice(("e63946", "f77f00", "3a86ff"))
    pen.shape("ff7b00", -17, 60, 17, 60, 22, 88, 0, 146, -22, 88)
    pen.shape("ffe566", -10, 60, 10, 60, 11, 82, 0, 116, -11, 82)
    pen.shape(trim, -24, 10, -52, 54, -52, 80, 0, 44, 52, 80, 52, 54, 24, 10)
    pen.shape("f1f3f6", -20, 62, -29, 10, -28, -30, -20, -62, 20, -62, 28, -30, 29, 10, 20, 62)
    pen.shape(trim, -20, -62, -11, -84, 0, -100, 11, -84, 20, -62)
    pen.oval("66727f", 0, -22, 15)
    pen.oval("7fd3f7", 0, -22, 11)


def train(pen: Pen, random: Random) -> None:
    paint = random.choice(("1d3557", "1b4332", "2b2d42"))
    for left in (-226, -116):
        pen.box(random.choice(("b5651d", "2a9d8f", "e9b44c")), left, -62, 102, 50)
        pen.box("30343b", left - 3, -68, 108, 7)
        for x in range(8, 90, 23):
            pen.box("fdf6d8", left + x, -54, 16, 18)
    pen.line("17181c", 4, -220, -14, 130, -14)
    pen.box(paint, -4, -82, 48, 68)
    pen.box("17181c", -10, -89, 60, 8)
    pen.box("fdf6d8", 7, -73, 26, 22)
    pen.box(paint, 44, -58, 84, 44)
    pen.oval(paint, 128, -36, 12, 22)
    pen.shape("17181c", 102, -58, 96, -92, 122, -92, 116, -58)
    pen.oval("f4c430", 70, -60, 9)
    pen.shape("c1121f", 128, -16, 156, 0, 124, 0)
    for x, radius in ((-204, 11), (-146, 11), (-94, 11), (-36, 11), (22, 21), (68, 16), (106, 16)):
        pen.oval("17181c", x, -radius, radius)
        pen.oval("c1121f", x, -radius, radius * 0.6)
    for puff in range(5):
        pen.oval("eef0f2", 104 - 27 * puff, -106 - 9 * puff, 11 + 4 * puff, 9 + 3 * puff)


def pine(pen: Pen, colour: str) -> None:
    pen.box("4a3222", -5, -22, 10, 24)
    for tier in range(4):
        half, base = 38 - 8 * tier, -18 - 24 * tier
        pen.shape(colour, -half, base, half, base, 0, base - 46)


def cactus(pen: Pen) -> None:
    pen.line("2f7d46", 22, 0, 0, 0, -130)
    pen.line("2f7d46", 15, 0, -48, -28, -50, -35, -60, -35, -96)
    pen.line("2f7d46", 15, 0, -68, 27, -70, 34, -80, 34, -114)
    pen.line("5aa469", 2, -3, 0, -3, -130)


def sunflower(pen: Pen) -> None:
    pen.line("2d6a2e", 5, 0, 0, 4, 90, 0, 220)
    pen.shape("3f8f3a", 3, 84, 22, 58, 46, 56, 30, 80)
    pen.shape("3f8f3a", 2, 104, -18, 78, -42, 76, -26, 100)
    for turn in np.linspace(0, 2 * np.pi, 18, endpoint=False):
        petal = np.array([12, 32 + 7j, 50, 32 - 7j]) * np.exp(1j * turn)
        pen.shape("ffc914", *np.c_[petal.real, petal.imag].ravel())
    pen.oval("6b3e16", 0, 0, 21)
    pen.oval("42250c", 0, 0, 13)
