import numpy as np
import pytest
from PIL import ExifTags, Image

from tests.labeling.tracks.scenes import NUMBER_ROWS, STAMPS_MS, Scene, picture_at
from tests.workers.video.footage import encode, number_in, numbered, shot


def test_every_frame_is_the_one_asked_for_with_its_own_time(scene):
    get = scene.team.viewer.get
    frames = get(f"{scene.path}frames/", start=45, stop=200)["results"]
    frames += get(f"{scene.path}frames/", frame=[46, 0, 24, 25])["results"]
    assert [each["frame"] for each in frames] == [*range(45, 80), 0, 24, 25, 46]
    for each in frames:
        assert number_in(picture_at(each["url"])[:NUMBER_ROWS]) == each["frame"]
        assert (each["time_s"], each["clock_time"]) == (pytest.approx(STAMPS_MS[each["frame"]] / 1000), None)
    found = [get(f"{scene.path}frame-at/", time_s=time_s)["frame"] for time_s in (-1, 2.2, 2.23, 99)]
    assert found == [0, 49, 50, 79]
    for query in ({"start": 0, "stop": 65}, {"frame": 80}, {"start": 80, "stop": 81}, {}):
        get(f"{scene.path}frames/", **query, expect=400)


def test_cached_frames_are_removed_when_their_time_is_up(scene):
    scene.team.viewer.get(f"{scene.path}frames/", start=0, stop=3)
    assert sum("/frames/" in key for key in scene.team.objects()) == 3
    scene.team.hurry("delete_objects")
    assert not any("/frames/" in key for key in scene.team.objects())


def test_clock_times_follow_the_zone_across_the_change_to_summer_time(scene):
    post, path = scene.team.annotator.post, f"{scene.path}recording/"
    video = post(path, recorded_at="2025-03-30T01:59:59", time_zone="Europe/Berlin")
    assert video["recorded_at"] == "2025-03-30T00:59:59Z"
    frames = scene.team.viewer.get(f"{scene.path}frames/", frame=[0, 30])["results"]
    assert [each["clock_time"] for each in frames] == [
        "2025-03-30T01:59:59.000+01:00",
        "2025-03-30T03:00:00.200+02:00",
    ]
    for start, zone in [
        ("2025-10-26T02:30:00", "Europe/Berlin"),
        ("noon", "UTC"),
        (None, "Berlin"),
        (None, "+25:00"),
    ]:
        post(path, recorded_at=start, time_zone=zone, expect=400)


def test_stills_upload_upright_and_files_give_their_start(team, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.Exif).update(
        {ExifTags.Base.DateTimeOriginal: "2024:05:06 07:08:09", ExifTags.Base.OffsetTimeOriginal: "-05:00"}
    )
    Image.fromarray(np.rot90(numbered(1234))).save(tmp_path / "turned.jpg", exif=exif)
    Image.new("RGB", (97, 61), "red").save(tmp_path / "red.png")
    Image.new("RGB", (97, 61), "blue").save(tmp_path / "blue.webp")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "turned.jpg").read_bytes()[:900])
    film = encode(
        shot(1, 10), prepare=lambda s: s.container.metadata.update(creation_time="2023-01-02T03:04:05Z")
    )
    (tmp_path / "film.mp4").write_bytes(film.getvalue())
    team.annotator.va("upload", "--project", "Photos", "--wait", tmp_path)

    [project] = team.owner.rows("projects/")
    videos = {each["name"]: each for each in team.owner.rows(f"projects/{project['id']}/videos/")}
    facts = ("status", "still", "width", "frame_count", "recorded_at", "time_zone")
    assert {name: tuple(each[fact] for fact in facts) for name, each in videos.items()} == {
        "turned.jpg": ("ready", True, 192, 1, "2024-05-06T12:08:09Z", "-05:00"),
        "red.png": ("ready", True, 97, 1, None, "UTC"),
        "blue.webp": ("ready", True, 97, 1, None, "UTC"),
        "film.mp4": ("ready", False, 160, 10, "2023-01-02T03:04:05Z", "UTC"),
        "cut.jpg": ("failed", False, None, None, None, "UTC"),
    }
    assert "cut short" in videos["cut.jpg"]["error"]
    path = f"videos/{videos['turned.jpg']['id']}/"
    [frame] = team.viewer.get(f"{path}frames/", frame=0, size="full")["results"]
    assert (number_in(picture_at(frame["url"])), frame["clock_time"]) == (
        1234,
        "2024-05-06T07:08:09.000-05:00",
    )
    [hit] = team.viewer.post(f"projects/{project['id']}/search/", text="the colour blue", limit=1)["results"]
    assert hit["clip"]["video"] == "blue.webp"

    scene = Scene(team, project=project["id"])
    scene.path = path
    assert not scene.draw("a", {0: [1, 2, 30, 40]}, follow=True)["tracking"]
    team.annotator.post(f"projects/{project['id']}/sampling/start/")
    team.settle(project["id"])
    stills = team.viewer.rows(f"projects/{project['id']}/samples/", reason="still", kept=True)
    assert sorted(each["video"] for each in stills) == ["blue.webp", "red.png", "turned.jpg"]
