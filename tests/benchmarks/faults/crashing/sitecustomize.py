"""Loaded by each process of the drill: decoding a picture of this width is a segmentation fault in a worker."""

import signal
import sys

WIDTH = 176

if "celery" in sys.orig_argv:
    from workers.video.container import Decoder

    sound = Decoder.decode

    def decode(self, number, packet):
        # Inspection decodes the first pictures, so this one crashes later, in a batch with other videos.
        if self.context.width == WIDTH and any("bulk" in word for word in sys.orig_argv):
            signal.raise_signal(signal.SIGSEGV)
        return sound(self, number, packet)

    Decoder.decode = decode
