from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath

from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.dataset import DEFAULT_CLASS, Dataset, Source, Track, outlined
from labeling.exchange.formats.outlines import Misfit
from labeling.exchange.formats.png import labelmap, layout
from labeling.exchange.formats.png.labelmap import Labelmap
from labeling.exchange.formats.png.layout import MaskFile
from labeling.exchange.formats.png.values import LOWEST_GREY, WHITE, Meaning, Region, Values, decoded
from labeling.masks.rle import BadMask, Rle
from labeling.table_file import BadFile

MAX_UNNAMED_CLASSES = 40
MAX_VALUES = 10_000
# PASCAL VOC draws a band of this colour, or of the value 255, where it leaves the class open.
VOID = 0xE0E0C0


@dataclass
class Reading:
    archive: Archive
    into: Dataset
    meaning: Meaning | None
    labelmaps: dict[PurePosixPath, Labelmap]
    folders: dict[str, str]  # the class that each names
    unnamed: set[str] = field(default_factory=set)

    def picture(self, source: Source, files: list[MaskFile]) -> None:
        files = [each for each in files if each.whole] or files
        instances = [each for each in files if self._has_instances(each)]
        others = [each for each in files if each not in instances]
        # A class mask beside an instance mask only says what the instances are.
        classes = others.pop() if instances and len(others) == 1 else None
        for file in [*instances, *others]:
            try:
                size, masks = self._instances(file, classes) if file in instances else self._classes(file)
                if size != (source.size or size):
                    raise Misfit("The masks of one picture differ in size.")
            except (Misfit, BadMask) as cause:
                self.into.skips[file.path, str(cause)] += 1
                continue
            source.size = size
            for object_class, mask in masks:
                self.into.hold(mask)
                source.tracks.append(Track(object_class, [outlined(0, mask)._replace(boxed=False)]))

    def _has_instances(self, file: MaskFile) -> bool:
        return self.meaning == "instances" if self.meaning else file.instances

    def _labelmap(self, file: MaskFile) -> Labelmap:
        nearest = (
            self.labelmaps[each] for each in PurePosixPath(file.path).parents if each in self.labelmaps
        )
        return next(nearest, None) or (
            next(iter(self.labelmaps.values())) if len(self.labelmaps) == 1 else Labelmap()
        )

    def _values(self, file: MaskFile, *, by_alpha: bool) -> Values:
        limits = self.archive.limits
        if self.archive.sizes[file.path] > limits.picture_bytes:
            raise Misfit(f"The mask is past the limit of {limits.picture_bytes:,} bytes for a picture.")
        self.archive.on_progress()
        return decoded(self.archive.content(file.path), max_pixels=limits.picture_pixels, by_alpha=by_alpha)

    def _default_class(self, file: MaskFile) -> str:
        if file.folder:
            return self.folders.get(file.folder, file.folder)
        names = self._labelmap(file).names
        return names[0] if len(names) == 1 else DEFAULT_CLASS

    def _classes(self, file: MaskFile) -> tuple[tuple[int, int], list[tuple[str, Rle]]]:
        known = self._labelmap(file)
        one_class = self.meaning == "binary" or file.folder is not None
        values = self._values(file, by_alpha=one_class or not (known.by_colour or self.meaning))
        greys = {*known.by_number, *(colour & WHITE for colour in known.by_colour if colour % 0x010101 == 0)}
        if not self.meaning and not one_class and (one_class := values.has_soft_edges(greys)):
            self.into.note("Masks with soft edges were cut at half brightness.")
        if not (self.meaning or one_class or known.names) and (white := values.without_specks()):
            self.into.note("Stray pixels of another colour in black and white masks were left out.")
            values, one_class = white, True
        if one_class:
            values, known = values.as_binary(), Labelmap()
        regions = _regions(values)
        used = [value for value, *_ in regions if value]
        names = {value: _name(value, values, known, used) for value, *_ in regions}
        if values.is_grey and used == [WHITE] and names[WHITE] == "":
            names[WHITE] = self._default_class(file)
        unknown = [value for value, name in names.items() if name == ""]
        if known.names and unknown:
            cause = "The mask has a colour or a value that the list of classes lacks."
            self.into.skips[file.path, cause] += len(unknown)
        elif len(unknown) > MAX_UNNAMED_CLASSES:
            raise Misfit(
                f"The picture has {len(unknown):,} values, too many for classes that nothing names. "
                "If it is a mask, name the format png-binary or png-instances, or add a labelmap.txt."
            )
        else:
            names |= {value: f"#{value:06x}" if values.coloured else f"class {value}" for value in unknown}
            self.unnamed.update(str(names[value]) for value in unknown)
        masks = [(name, values.mask(*spans)) for value, *spans in regions if (name := names[value])]
        return values.pixels.shape[::-1], masks

    def _instances(
        self, file: MaskFile, classes: MaskFile | None
    ) -> tuple[tuple[int, int], list[tuple[str, Rle]]]:
        values = self._values(file, by_alpha=False)
        said = self._values(classes, by_alpha=False) if classes else None
        if said and said.pixels.shape != values.pixels.shape:
            raise Misfit("The masks of one picture differ in size.")
        regions, masks = _regions(values), []
        used = [value for value, *_ in regions if value]
        for value, starts, stops in regions:
            name: str | None = self._default_class(file)
            if _name(value, values, Labelmap(), used) is None:
                continue
            if classes and said:
                columns, rows = divmod(starts, len(said.pixels))
                [(number, _)] = Counter(said.pixels[rows, columns].tolist()).most_common(1)
                name = _name(number, said, self._labelmap(classes), [number])
                if name == "":
                    self.unnamed.add(name := f"#{number:06x}" if said.coloured else f"class {number}")
            masks.append((name or DEFAULT_CLASS, values.mask(starts, stops)))
        return values.pixels.shape[::-1], masks


def _regions(values: Values) -> list[Region]:
    if len(regions := list(islice(values.regions(), MAX_VALUES + 1))) > MAX_VALUES:
        raise Misfit(f"The picture has over {MAX_VALUES:,} values, too many for a mask.")
    return regions


def _name(value: int, values: Values, known: Labelmap, used: list[int]) -> str | None:
    """None for no object, and empty if nothing names it."""
    if (colour := values.colour(value)) is not None and colour in known.by_colour:
        return known.by_colour[colour]
    if not values.coloured and value in known.by_number:
        return known.by_number[value]
    if values.coloured and not known.by_colour and value in known.by_voc_colour:
        return known.by_voc_colour[value]
    among_numbers = value == WHITE and values.is_grey and len(used) > 1 and used[-2] < LOWEST_GREY
    return None if not value or colour == VOID or among_numbers else ""


def read(archive: Archive, paths: list[str], into: Dataset, meaning: Meaning | None = None) -> None:
    labelmaps = labelmap.by_folder(archive, into)
    folders = {
        folder: name
        for each in labelmaps.values()
        for name, folder in layout.class_folders(each.names).items()
    }
    reading, count = Reading(archive, into, meaning, labelmaps, folders), 0
    for picture, files in layout.by_picture(archive, paths, folders).items():
        source = Source(files[0].path, picture.name, is_video=False, image=picture.image, has_boxes=False)
        reading.picture(source, files)
        if source.size:
            into.sources.append(source)
        if (count := count + len(source.tracks)) > archive.limits.rows:
            raise BadFile(f"There are more than {archive.limits.rows:,} masks. Split the upload.")
    tracks = [track for source in into.sources for track in source.tracks]
    if len(reading.unnamed) == 1 and reading.unnamed == {track.object_class for track in tracks}:
        for track in tracks:
            track.object_class = DEFAULT_CLASS
    elif reading.unnamed:
        into.note(
            "No file names the masks' values, so each is a class named by its number or colour. "
            "If they are single objects, name the format png-instances."
        )
    archive.used.update(path for path in archive.texts if "ImageSets" in PurePosixPath(path).parts)
