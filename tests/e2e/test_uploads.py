import re
import shutil

from playwright.sync_api import expect

PART_BYTES = 8 * 2**20


def test_a_dropped_folder_skips_hidden_files_and_a_bad_file_fails_alone(owner, demo, tmp_path):
    (tmp_path / "b" / ".cache").mkdir(parents=True)
    for name in ("a.mp4", "b/copy.mp4", "b/.cache/hidden.mp4", ".hidden.mp4"):
        shutil.copy(demo[0], tmp_path / name)
    (tmp_path / "b" / "notes.mp4").write_text("This is no video.")

    owner.drop(tmp_path)

    owner.wait_for_processing(3)
    owner.sees("1 file already in the project")
    failed = owner.page.get_by_role("group", name="b/notes.mp4")
    expect(failed).to_contain_text("Failed.")
    failed.get_by_role("button", name="Delete").click()
    owner.has_videos(1)
    owner.button("Undo").click()
    owner.has_videos(2)


def test_an_upload_cut_off_by_a_reload_sends_only_its_missing_part(owner, demo, tmp_path):
    page, path = owner.page, tmp_path / "long.mp4"
    # A "free" box is padding that players skip.
    padding = 2 * PART_BYTES
    path.write_bytes(demo[0].read_bytes() + padding.to_bytes(4) + b"free" + bytes(padding - 8))

    page.route(re.compile("partNumber=3"), lambda route: route.abort())
    page.get_by_label("Files to upload").set_input_files(path)
    page.wait_for_event("requestfailed")
    # The app asks what is missing only once its other parts have ended.
    page.wait_for_event("request", lambda request: request.url.endswith("/uploads/"))
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    page.unroute_all()

    sent = []
    page.on("request", lambda request: sent.extend(re.findall(r"partNumber=(\d+)", request.url)))
    page.get_by_label("Files to upload").set_input_files(path)
    owner.open_tab("Settings")
    owner.button("Uploaded").click()
    owner.wait_for_processing(1)
    assert sent == ["3"]
    owner.open_tab("Videos")
    owner.has_videos(1)
