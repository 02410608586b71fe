"""Telling an upload's masks from its pictures, and which picture each mask is for."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from labeling.exchange.formats.archive import SPLIT, Archive
from labeling.exchange.formats.names import safe_stem

# VA's exports keep whole masks here, for the pictures on which a class mask hides part of one.
OVERLAPS = "overlaps"
MASK_FOLDER = re.compile(
    r"(.*[ _-])?(masks?|labels?|labeled|ann|annotations?|gt|gtfine|ground[ _-]?truths?|seg|segmentations?"
    rf"|segmentation(class|object)\w*|semantic|instances?|alphas?|mattes?|(train|val|test)annot|{OVERLAPS})([ _-].*)?"
)
PICTURE_FOLDER = re.compile(r"(.*[ _-])?((jpeg|png)?images?|imgs?\d?|frames|photos|pictures|rgb)([ _-].*)?")
MASK_ENDING = re.compile(r"([ _.-](?i:masks?|gt|labels?|seg|segmentation|instances?|alpha|matte)|_L)$")
INSTANCES = re.compile(r"(?<![a-z])(instances?|segmentationobject)(?![a-z])")
NUMBERED = re.compile(r"~\d+$")


class MaskFile(NamedTuple):
    path: str
    folder: str | None  # if it names the class
    instances: bool
    whole: bool  # it is one of OVERLAPS


class Picture(NamedTuple):
    name: str
    image: str | None  # its path in the archive


def _says_mask(folder: str) -> bool:
    return bool(MASK_FOLDER.fullmatch(folder.lower()))


def class_folders(names: Iterable[str]) -> dict[str, str]:
    """A folder for each class, by its name. A number marks one that could be taken for something else."""
    stems = {name: safe_stem(name) for name in names}
    taken = Counter(stem.casefold() for stem in stems.values())

    def is_clear(stem: str) -> bool:
        return taken[stem] == 1 and not (PICTURE_FOLDER.fullmatch(stem) or SPLIT.match(f"{stem}/"))

    return {
        name: stem if is_clear(stem.casefold()) else f"{stem}~{number}"
        for number, (name, stem) in enumerate(stems.items(), 1)
    }


def _says_pictures(folder: str) -> bool:
    return bool(PICTURE_FOLDER.fullmatch(folder.lower())) and not NUMBERED.search(folder)


def recognise(archive: Archive) -> list[str]:
    if not archive.is_zip:
        return [path for path in archive.texts if archive.opening(path).startswith("PNG")]
    paths = [PurePosixPath(path) for path in archive.images]
    stems = {path.with_suffix("") for path in paths}
    photographs = {path.with_suffix("") for path in paths if path.suffix.lower() != ".png"}
    marked = {
        path: path.parent / MASK_ENDING.sub("", path.stem) for path in paths if MASK_ENDING.search(path.stem)
    }
    masks = {path for path, picture in marked.items() if picture in stems}
    masks |= {path for path in paths if path.suffix.lower() == ".png" and path.with_suffix("") in photographs}
    beside = {marked.get(path, path.with_suffix("")) for path in masks}
    others = []
    for path in paths:
        if path not in masks and path.with_suffix("") not in beside:
            # The innermost folder that says what it holds decides.
            told = (f for f in reversed(path.parent.parts) if _says_mask(f) or _says_pictures(f))
            if (folder := next(told, None)) is None and path not in marked:
                others.append(path)
            elif folder is None or _says_mask(folder):
                masks.add(path)
    return sorted(map(str, masks or (path for path in others if path.suffix.lower() == ".png")))


def by_picture(archive: Archive, paths: list[str], classes: Container[str]) -> dict[Picture, list[MaskFile]]:
    """`classes` are the folders that are known to name one."""
    archive.set_aside(paths)
    all_marked = all(MASK_ENDING.search(PurePosixPath(path).stem) for path in paths)
    found = defaultdict(list)
    for path in paths:
        *folders, _ = PurePosixPath(path).parts
        own = NUMBERED.sub("", PurePosixPath(path).stem)
        stem = MASK_ENDING.sub("", own)
        names = [f"{'/'.join([*folders, each])}.jpg" for each in (own, stem)] + [
            f"{f}.jpg" for f in folders[-1:]
        ]
        image = next(filter(None, (archive.image(name, near=path) for name in names)), None)
        folder = None
        if any(map(_says_mask, folders[:-1])):
            foreign = image and not {*PurePosixPath(image).parts, PurePosixPath(image).stem} & {folders[-1]}
            plain = not (_says_mask(folders[-1]) or SPLIT.match(f"{folders[-1].lower()}/"))
            if (foreign and plain) or (folders[-1] in classes and (foreign or not image)):
                folder = folders.pop()
        said = " ".join([*filter(_says_mask, folders), own.removeprefix(stem)]).lower()
        place = ["images" if _says_mask(each) else each for each in folders]
        name = image or "/".join([*place, f"{stem if all_marked else own}.jpg"])
        found[Picture(name, image)].append(
            MaskFile(path, folder, bool(INSTANCES.search(said)), OVERLAPS in folders)
        )
    return found
