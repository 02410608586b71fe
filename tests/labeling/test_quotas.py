import json
from concurrent.futures import ThreadPoolExecutor

import av
import pytest

from labeling.organizations import quotas
from tests.people import Team


def limit(team, **limits):
    with team.scope():
        quotas.set_limits(changes={name: str(value) for name, value in limits.items()})


def used(team):
    return {row["name"]: row["used"] for row in team.viewer.get("organization/usage/")["results"]}


def test_uploads_that_start_together_cannot_pass_the_quota_between_them(stack, team):
    result = stack.va("quota", team.organization.pk, "bytes=3.5e3", "clips=none", "--json")
    limits = {row["name"]: row["limit"] for row in json.loads(result.stdout)}
    assert (limits["bytes"], limits["clips"]) == (3500, None)
    projects = [team.owner.post("projects/", name=name)["id"] for name in "AB"]

    def begin(number):
        file = {"name": f"{number}.mp4", "size": 1000, "fingerprint": "1"}
        return team.annotator.send("POST", f"projects/{projects[number % 2]}/uploads/", json=file)

    with ThreadPoolExecutor(12) as threads:
        replies = list(threads.map(begin, range(12)))
    taken = [number for number, reply in enumerate(replies) if reply.is_success]
    refused = next(number for number in range(12) if number not in taken)
    assert (len(taken), used(team)["bytes"], used(Team(stack))["bytes"]) == (3, 3000, 0)
    assert (replies[refused].status_code, replies[refused].json()["code"]) == (409, "over_quota")
    assert "4,000 bytes of footage; its quota is 3,500" in replies[refused].json()["detail"]

    assert begin(taken[0]).is_success, "resuming needs no more room"
    team.annotator.delete(f"uploads/{replies[taken[0]].json()['id']}/")
    assert begin(refused).is_success
    assert "organization.quota" in {row["action"] for row in team.owner.rows("audit/")}


def test_a_video_past_the_hours_fails_with_the_cause_and_goes_on_once_there_is_room(team, demo):
    with av.open(demo[0]) as file:
        hours = file.duration / av.time_base / 3600
    size = demo[0].stat().st_size
    limit(team, bytes=size, hours=hours / 2)
    assert (
        "hours of video; its quota is" in team.owner.va("upload", "--project", "P", "--wait", demo[0]).stderr
    )
    assert (used(team)["bytes"], used(team)["hours"]) == (size, 0)

    limit(team, hours="default")
    team.owner.va("upload", "--project", "P", "--wait", demo[0]).check_returncode()
    assert used(team)["hours"] == pytest.approx(hours, rel=0.02)


def test_deleting_frees_clips_at_once_and_restoring_needs_room(team, catalog):
    limit(team, clips=240)
    with pytest.raises(quotas.OverQuota, match="244 clips; its quota is 240"):
        catalog.add([0] * 4)
    video = team.owner.get(f"clips/{catalog.of(0)[0]}/")["video_id"]
    team.owner.delete(f"videos/{video}/")
    assert used(team)["clips"] == 236
    catalog.add([0] * 4)
    assert team.owner.post(f"videos/{video}/restore/", expect=409)["code"] == "over_quota"

    team.owner.delete(f"projects/{catalog.id}/")
    assert used(team)["clips"] == 0
    limit(team, clips=239)
    assert team.owner.post(f"projects/{catalog.id}/restore/", expect=409)["code"] == "over_quota"


def test_cameras_count_across_projects(team):
    limit(team, cameras=1)
    first, second = (team.owner.post("projects/", name=name)["id"] for name in "AB")
    camera = team.owner.post(f"projects/{first}/cameras/", name="Gate")["id"]
    assert team.owner.post(f"projects/{second}/cameras/", name="Yard", expect=409)["code"] == "over_quota"
    team.owner.delete(f"cameras/{camera}/")
    team.owner.post(f"projects/{second}/cameras/", name="Yard")
    assert used(team)["cameras"] == 1


@pytest.mark.parametrize("changes", [{"bytes": "-1"}, {"bytes": "nan"}, {"bytes": "5 GB"}, {"disk": "1"}])
def test_a_limit_that_makes_no_sense_is_refused(team, changes):
    with pytest.raises(ValueError, match=next(iter(changes))):
        limit(team, **changes)
