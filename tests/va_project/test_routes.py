"""Every route in the schema, called by another tenant, by nobody and by each role."""

import re

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from labeling.organizations.models import Role, rank
from models_registry.detectors.models import Scan
from models_registry.versions.services import add_version, deployment_of
from tests.catalogs import Catalog
from tests.labeling.exchange import steps
from tests.labeling.exchange.receivers import Receiver
from tests.labeling.exchange.test_buckets import Source
from tests.labeling.masks.steps import draw_mask
from tests.labeling.tracks.scenes import Scene
from tests.models_registry.cameras.pusher import Pusher
from tests.people import Caller, Team, schema_of
from tests.va_project.fuzzing import Fuzzer

# They name no organization's object, or are opened by a secret. The tests of accounts and cameras cover them.
PERSONAL = re.compile(r"(status|session|account|organizations|join|password-reset|camera)/")

# The lowest role that may use each route. Reading takes a viewer and writing an annotator unless listed.
NEEDS = {
    "guest": """
        GET organization/, GET encoders/, GET projects/, GET overview/, GET tokens/""",
    "viewer": """
        POST tokens/, POST projects/{id}/search/, POST concepts/{id}/search/, POST projects/{id}/scores/lookup/,
        POST projects/{id}/uploads/progress/, POST concepts/{id}/reports/, POST projects/{id}/detect/,
        POST projects/{id}/exports/labels/, POST projects/{id}/exports/scores/, POST projects/{id}/exports/boxes/,
        POST projects/{id}/exports/masks/""",
    "annotator": """
        GET uploads/{id}/""",
    "reviewer": """
        POST sign-offs/, POST concepts/{id}/guidelines/, POST concepts/{id}/rules/,
        POST projects/{id}/guidelines/""",
    "owner": """
        PATCH organization/, DELETE organization/, GET audit/, DELETE tokens/{id}/,
        PATCH members/{id}/, DELETE members/{id}/, POST members/{id}/reset-link/,
        GET invitations/, POST invitations/, DELETE invitations/{id}/,
        PATCH projects/{id}/, DELETE projects/{id}/, POST projects/{id}/restore/,
        PATCH projects/{id}/members/{member_id}/, DELETE concepts/{id}/, POST concepts/{id}/restore/,
        POST projects/{id}/cameras/, PATCH cameras/{id}/, DELETE cameras/{id}/, POST cameras/{id}/token/,
        DELETE classes/{id}/, POST classes/{id}/restore/,
        GET projects/{id}/webhooks/, POST projects/{id}/webhooks/, GET webhooks/{id}/, PATCH webhooks/{id}/,
        DELETE webhooks/{id}/, POST webhooks/{id}/secret/, POST webhooks/{id}/ping/,
        GET webhooks/{id}/deliveries/, POST deliveries/{id}/redeliver/,
        GET projects/{id}/buckets/, POST projects/{id}/buckets/, GET buckets/{id}/, PATCH buckets/{id}/,
        DELETE buckets/{id}/, POST buckets/{id}/sync/""",
}
NEEDED = {route.strip(): role for role, routes in NEEDS.items() for route in routes.split(",")}
MARK = "Confidential"


class World:
    """An organization with one of everything."""

    def __init__(self, stack, receiver):
        self.team = team = Team(stack)
        self.catalog = catalog = Catalog(team, name=MARK)
        owner, project = team.owner, catalog.id
        concept, clip = catalog.deployed(0, name=MARK), catalog.of(5)[-1]
        [label] = catalog.answer(concept, no=[clip], by=team.add("annotator"))
        version = owner.rows(f"concepts/{concept}/versions/")[0]["id"]
        webhook = owner.post(f"projects/{project}/webhooks/", url=receiver.url, events=["video.failed"])["id"]
        self.receiver = receiver
        self.scene = scene = Scene(team, project=project, class_name=MARK)
        with team.scope():
            detector = deployment_of(project_id=project, concept=None)
            untrained = {"revisions": [], "solo": False, "label_counts": {"frames": 0, "empty": 0}}
            named = {"classes": [{"id": scene.object_class, "name": MARK, "boxes": 1}]}
            detector_version = add_version(deployment=detector, settings=named, **untrained)
            scan = Scan.objects.create(
                project_id=project, video_id=scene.video, version=detector_version, interval_s=1
            )
        self.camera = camera = Pusher(team, project, name=MARK)
        self.ids = {
            "detector-versions": detector_version.pk,
            "scans": scan.pk,
            "cameras": camera.id,
            "alert-rules": owner.post(f"{camera.path}rules/", concept=concept)["id"],
            "alerts": camera.plant_alert(MARK),
            "classes": scene.object_class,
            "tracks": scene.draw(MARK, {3: [1, 1, 9, 9]})["id"],
            "masks": draw_mask(scene, MARK)["id"],
            "events": owner.post(f"videos/{scene.video}/events/", start_s=1, name=MARK)["id"],
            "projects": project,
            "concepts": concept,
            "clips": clip,
            "videos": owner.get(f"clips/{clip}/")["video_id"],
            "labels": label["id"],
            "versions": version,
            "audits": owner.post(f"versions/{version}/audits/")["id"],
            "jobs": owner.rows(f"projects/{project}/jobs/")[0]["id"],
            "uploads": owner.post(f"projects/{project}/uploads/", name=MARK, size=5, fingerprint="1")["id"],
            "members": team.add("viewer").member.pk,
            "invitations": owner.post("invitations/", role="viewer")["id"],
            "tokens": owner.post("tokens/", name=MARK)["id"],
            "exports": owner.post(f"projects/{project}/exports/labels/")["id"],
            "imports": steps.import_labels(owner, project, "concept,answer,clip_id\n")["id"],
            "webhooks": webhook,
            "deliveries": owner.post(f"webhooks/{webhook}/ping/")["id"],
            "buckets": Source(team, project).connect()["id"],
        }
        # Every route takes what it needs from this, and ignores the rest.
        self.body = {
            **{"name": "New", "role": "viewer", "text": "sea", "size": 50, "fingerprint": "2", "uploads": []},
            **{"revisions": [label["revision"]], "verdict": "approved", "based_on": 0, "rules": []},
            **{
                "answers": [{"clip": catalog.of(6)[-1], "answer": "no"}],
                "clips": [clip],
                "concepts": [concept],
            },
        }
        team.settle(project)
        described = schema_of(stack.url)["paths"]
        paths = {path.removeprefix("/api/v1/"): methods for path, methods in described.items()}
        self.routes = [
            (m.upper(), path) for path, methods in paths.items() for m in methods if not PERSONAL.match(path)
        ]

    def fill(self, path):
        return path.format(id=self.ids.get(path.partition("/")[0]), member_id=self.ids["members"])


@pytest.fixture(scope="module")
def world(stack):
    receiver = Receiver()
    yield World(stack, receiver)
    receiver.stop()


def test_another_tenant_gets_nothing_from_any_route(stack, world):
    stranger = Team(stack).owner
    for method, path in sorted(world.routes, key=lambda route: route == ("DELETE", "organization/")):
        reply = stranger.send(method, world.fill(path), json=world.body)
        assert MARK not in reply.text
        assert world.team.owner.email not in reply.text
        if "{id}" in path or path == "sign-offs/":
            assert reply.status_code == 404, (method, path)
    assert len(world.routes) > 100


def test_another_tenants_ids_in_a_request_body_find_nothing(team, catalog, world):
    concept, clip, theirs = catalog.deployed(0), world.ids["clips"], world.ids["concepts"]
    owner, project = team.owner, f"projects/{catalog.id}"
    owner.post(f"concepts/{concept}/labels/", answers=[{"clip": clip, "answer": "yes"}], expect=400)
    owner.post(f"concepts/{concept}/rules/", text="Rule", clip=clip, expect=400)
    owner.post(f"concepts/{concept}/reports/", clip=clip, expect=400)
    owner.post(f"{project}/search/", clip=clip, expect=400)
    owner.post(f"{project}/deploy/", concepts=[theirs], expect=404)
    owner.get(f"{project}/query/", all=theirs, expect=404)
    owner.patch(f"{project}/members/{world.ids['members']}/", role="owner", expect=404)
    assert owner.post(f"{project}/scores/lookup/", clips=[clip]) == {"results": [], "unknown": [clip]}
    assert owner.get(f"concepts/{concept}/scores/", video=world.ids["videos"])["results"] == []


def test_no_route_answers_without_credentials(stack, world):
    for method, path in world.routes:
        assert Caller(stack, None).send(method, world.fill(path)).status_code == 401, (method, path)


def test_a_cameras_token_opens_no_route_but_its_own(world):
    for method, path in world.routes:
        assert world.camera.send(method, world.fill(path)).status_code == 401, (method, path)


@pytest.mark.parametrize("role", Role.values)
def test_each_role_may_use_exactly_its_routes(world, role):
    """In this process, so that each call can be rolled back."""
    client = Client(SERVER_NAME="localhost")
    client.force_login(world.team.add(role).user)
    assert NEEDED.keys() <= {f"{method} {path}" for method, path in world.routes}
    for method, path in world.routes:
        with transaction.atomic():
            send = getattr(client, method.lower())
            body = {} if method == "GET" else {"data": world.body, "content_type": "application/json"}
            status = send(f"/api/v1/{world.fill(path)}", **body).status_code
            transaction.set_rollback(True)
        needed = NEEDED.get(f"{method} {path}", "viewer" if method == "GET" else "annotator")
        assert (status in (401, 403, 404)) == (rank(role) < rank(needed)), (method, path, status)
        assert status < 500


def test_no_route_takes_a_browsers_write_without_its_csrf_token(stack, world):
    client = Client(SERVER_NAME="localhost", enforce_csrf_checks=True)
    client.force_login(world.team.owner.user)
    for path, methods in schema_of(stack.url)["paths"].items():
        for method in methods.keys() - {"get"}:
            reply = client.generic(method, re.sub(r"{\w+}", "1", path), "{}", "application/json")
            # A camera's routes take no session.
            assert reply.status_code == 401 or "CSRF" in reply.json()["detail"], (method, path)


def test_no_request_fails_the_server_or_gets_a_reply_off_the_schema(stack, world, fuzzing):
    with Fuzzer(schema_of(stack.url), world, effort=fuzzing) as fuzzer:
        fuzzer.run()
    print(f"{fuzzer.requests} requests. Never a success:", [k for k, v in fuzzer.succeeded.items() if not v])
    assert not fuzzer.faults, "\n\n".join(fuzzer.faults.values())
    assert fuzzer.share_that_succeeded > 0.7


def test_query_counts_do_not_grow_with_the_page(team, catalog):
    concept = catalog.deployed(0)
    for number in range(12):
        catalog.concept(f"More {number}")
        team.owner.post("projects/", name=f"More {number}")
    client, clips = Client(SERVER_NAME="localhost", headers=team.owner.headers), catalog.of(6, 7)
    project = f"projects/{catalog.id}"

    def queries(size):
        reads = [
            "projects/?",
            "overview/?",
            f"{project}/videos/?",
            f"{project}/concepts/?",
            f"{project}/query/?all={concept}&",
        ]
        reads += [f"concepts/{concept}/scores/?pictures=true&", f"concepts/{concept}/labels/?", "audit/?"]
        writes = {
            f"concepts/{concept}/labels/": {
                "answers": [{"clip": clips.pop(), "answer": "no"} for _ in range(size)]
            },
            f"concepts/{concept}/feed/": {"limit": size},
            f"concepts/{concept}/search/": {"text": "sea", "limit": size},
            f"{project}/scores/lookup/": {"clips": clips[:size]},
        }
        counts = {}
        for path in [*reads, *writes]:
            with CaptureQueriesContext(connection) as captured:
                if path in writes:
                    reply = client.post(f"/api/v1/{path}", writes[path], content_type="application/json")
                else:
                    reply = client.get(f"/api/v1/{path}limit={size}")
            assert len(reply.json()["results"]) == size, path
            counts[path] = len(captured)
        return counts

    assert queries(2) == queries(12)
