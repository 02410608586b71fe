"""Real footage from fixed cameras, with one small mark laid over it for a moment."""

import io

import av
import cv2
import numpy as np

MIN_DURATION_S = 25
MARK_S = 1.5
MARK_SHARE = 1 / 60  # of the picture's width
MARK_CONTRAST = 100  # RGB levels from what it covers, on average
CHANGED_LEVELS = 25
SHRINK = 4


class Camera:
    def __init__(self, path):
        self.path = path
        with av.open(path) as container:
            stream = container.streams.video[0]
            self.rate = stream.average_rate
            self.width, self.height = stream.codec_context.width, stream.codec_context.height
            size = {"width": self.width // SHRINK, "height": self.height // SHRINK}
            self._small = np.stack([f.to_ndarray(**size, format="rgb24") for f in container.decode(stream)])
        self.duration_s = float(len(self._small) / self.rate)
        background = np.median(self._small[::10], axis=0).astype(np.uint8)
        self._moving = np.stack(
            [cv2.absdiff(p, background).max(axis=2) > CHANGED_LEVELS for p in self._small]
        )

    @property
    def is_fixed(self):
        return self.duration_s >= MIN_DURATION_S and np.median(self._moving.mean(axis=(1, 2))) < 0.25

    def plan_mark(self, seed, *, on_moving):
        """The mark's RGB colour, and its centre (x, y) in each frame that shows it."""
        random = np.random.default_rng([seed, on_moving])
        length = round(MARK_S * self.rate)
        for start in random.permutation(len(self._small) - length).tolist():
            frames = range(start, start + length)
            if places := self._ride(frames, random) if on_moving else self._rest(frames, random):
                under = np.mean([self._small[frame][y, x] for frame, (x, y) in places.items()], axis=0)
                colours = random.integers(0, 256, (100, 3))
                colour = colours[np.linalg.norm(colours - under, axis=1) >= MARK_CONTRAST][0]
                return colour, {frame: np.multiply(place, SHRINK) for frame, place in places.items()}
        raise ValueError(f"{self.path.name} has no place for a mark.")

    def _rest(self, frames, random):
        y, x = (int(random.uniform(0.05, 0.95) * side) for side in self._moving.shape[1:])
        return None if self._moving[frames.start : frames.stop, y, x].any() else dict.fromkeys(frames, (x, y))

    def _ride(self, frames, random):
        """From the inside of something that is not background, along the optical flow."""
        depth = cv2.distanceTransform(np.pad(self._moving[frames[0]], 1).view(np.uint8), cv2.DIST_L2, 3)
        inside = np.argwhere(depth[1:-1, 1:-1] >= 2)
        if not len(inside):
            return None
        point, places = random.choice(inside)[::-1].astype(np.float32).reshape(1, 2), {}
        for frame in frames:
            x, y = point[0].round().astype(int).tolist()
            height, width = self._moving[frame].shape
            if not (0 < x < width - 1 and 0 < y < height - 1 and self._moving[frame, y, x]):
                return None
            places[frame] = x, y
            point = cv2.calcOpticalFlowPyrLK(*self._small[frame : frame + 2], point, None, winSize=(9, 9))[0]
        return places

    def lay(self, frame, colour, centre):
        picture, side = frame.to_ndarray(format="rgb24"), round(MARK_SHARE * self.width)
        left, top = (centre - side // 2).clip(0)
        picture[top : top + side, left : left + side] = colour
        return av.VideoFrame.from_ndarray(picture, "rgb24").reformat(
            format="yuv420p", dst_colorspace=frame.colorspace, dst_color_range=frame.color_range
        )

    def marked(self, colour, centres):
        """The whole video encoded again, so that only the mark sets its frames apart."""
        file = io.BytesIO()
        with av.open(self.path) as source, av.open(file, "w", format="mp4") as output:
            options = {"preset": "ultrafast", "crf": "23"}
            stream = output.add_stream("libx264", self.rate, options, width=self.width, height=self.height)
            for number, frame in enumerate(source.decode(video=0)):
                shown = self.lay(frame, colour, centres[number]) if number in centres else frame
                output.mux(
                    stream.encode(av.VideoFrame.from_ndarray(shown.to_ndarray(format="yuv420p"), "yuv420p"))
                )
            output.mux(stream.encode())
        return file
