from fractions import Fraction

import av
import numpy as np
from playwright.sync_api import expect

# A canvas can be read only if its video was fetched with CORS.
READABLE_VIDEOS = """
const create = document.createElement.bind(document);
document.createElement = (tag, ...rest) =>
  Object.assign(create(tag, ...rest), tag === "video" ? { crossOrigin: "anonymous" } : {});
"""
# The strongest colour channel of every picture shown, until the clip has looped twice.
WATCH = """
async (card) => {
  const [video, canvas] = [card.querySelector("video"), card.querySelector("canvas")];
  const seen = new Set();
  for (let loops = 0, before = 0; loops < 2; before = video.currentTime) {
    await new Promise(requestAnimationFrame);
    const [red, green, blue, opacity] = canvas.getContext("2d").getImageData(9, 9, 1, 1).data;
    if (opacity) seen.add([red, green, blue].indexOf(Math.max(red, green, blue)));
    if (video.currentTime < before) loops++;
  }
  return [...seen];
}
"""


def write_red_green_blue(path):
    """Three shots of 40 frames at 29.97 fps, each a pattern of its own in one colour channel."""
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libx264", Fraction(30000, 1001), width=320, height=192, pix_fmt="yuv420p")
        for channel in range(3):
            picture = np.zeros((192, 320, 3), np.uint8)
            blocks = np.random.default_rng(channel).integers(90, 256, (6, 10))
            picture[..., channel] = np.kron(blocks, np.ones((32, 32)))
            for _ in range(40):
                output.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        output.mux(stream.encode(None))


def test_a_hovered_clip_loops_without_showing_its_neighbours(owner, tmp_path):
    write_red_green_blue(tmp_path / "colours.mp4")
    owner.upload([tmp_path / "colours.mp4"])
    owner.page.evaluate(f"() => {{{READABLE_VIDEOS}}}")
    owner.page.get_by_role("link", name="colours.mp4").click()
    expect(owner.cards).to_have_count(3)

    for channel in (1, 2):
        card = owner.cards.nth(channel)
        card.hover()
        expect(card.locator("video")).to_have_js_property("paused", False)
        assert card.evaluate(WATCH) == [channel]
