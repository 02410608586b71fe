"""Slips of the keyboard that must not pass for a success."""

import httpx


def test_a_write_without_its_last_slash_is_refused_and_a_read_is_redirected(stack, team):
    with httpx.Client(base_url=stack.url, headers=team.owner.headers, follow_redirects=True) as client:
        write = client.post("/api/v1/projects", json={"name": "Yard"})
        assert (write.status_code, write.json()["detail"]) == (404, "The route needs a slash at its end.")
        assert client.get("/api/v1/projects").status_code == 200
        assert client.post("/api/v1/nowhere").json()["detail"] == "There is no such route."


def test_a_backup_into_a_folder_that_is_missing_is_refused(stack, tmp_path):
    missing = tmp_path / "backups"
    run = stack.va("backup", f"{missing}/")
    assert run.returncode == 1
    assert f"There is no folder {missing}." in run.stderr
    assert not missing.exists()
