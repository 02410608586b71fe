"""Still pictures: thumbnails out, users' example pictures in."""

import io

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from workers.video.display import Picture

THUMBNAIL_BOX = (400, 480)
# Named, because Pillow would otherwise hand PostScript to an outside program.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")


class UnreadablePicture(Exception):
    """The data cannot be used as a picture. The message tells the user why."""


def thumbnail(picture: Picture) -> bytes:
    """A JPEG of an (h, w, 3) RGB picture, at most 400 pixels wide."""
    image = Image.fromarray(picture)
    image.thumbnail(THUMBNAIL_BOX, Image.Resampling.HAMMING)
    return jpeg(np.asarray(image), quality=80)


def jpeg(picture: Picture, *, quality: int) -> bytes:
    encoded = io.BytesIO()
    Image.fromarray(picture).save(encoded, "JPEG", quality=quality)
    return encoded.getvalue()


def read_picture(data: bytes, *, max_pixels: int) -> Picture:
    """An upright (h, w, 3) RGB picture, with anything transparent laid on white."""
    if not data:
        raise UnreadablePicture("The file is empty.")
    past_limit = f"The picture is past the limit of {max_pixels:,} pixels."
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > max_pixels:
                raise UnreadablePicture(past_limit)
            return _to_rgb(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError as error:
        raise UnreadablePicture(past_limit) from error
    except UnidentifiedImageError as error:
        raise UnreadablePicture(
            "The file is not a JPEG, PNG, WebP, AVIF, GIF, BMP or TIFF picture."
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UnreadablePicture("The picture is damaged or cut short.") from error


def _to_rgb(image: Image.Image) -> Picture:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip deep grey to 255 rather than scale it.
        white = 1 if image.mode == "F" else 65535
        grey = np.nan_to_num(np.asarray(image, np.float32)) * (255 / white)
        image = Image.fromarray(grey.clip(0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image.convert("RGB"))
