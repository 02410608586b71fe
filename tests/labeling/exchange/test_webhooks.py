import pytest
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from labeling.events import announce
from labeling.exchange import job_kinds, webhooks
from labeling.exchange.models import Delivery, Webhook
from labeling.jobs.models import Job
from tests.labeling.exchange.steps import audited, bring_forward, upload
from tests.people import eventually


def subscribe(team, project, url, events=("video.failed",), **options):
    return team.owner.post(f"projects/{project}/webhooks/", url=url, events=list(events), **options)


def log(team, webhook, **query):
    return team.owner.rows(f"webhooks/{webhook['id']}/deliveries/", **query)


def tried(team, webhook, times=1):
    """The newest delivery, once it has had so many attempts."""
    return eventually(lambda: (rows := log(team, webhook)) and len(rows[0]["attempts"]) >= times and rows[0])


def test_chosen_events_arrive_signed(team, catalog, receivers):
    receiver = receivers()
    webhook = subscribe(team, catalog.id, receiver.url, ["version.deployed"])
    upload(team.owner, catalog.id, b"not a video", "video")
    concept = catalog.deployed(0, name="Café")
    assert tried(team, webhook)["status"] == "delivered"
    [(body, headers)] = receiver.requests
    event = Verifier(webhook["secret"]).verify(body, headers)
    assert event["type"] == "version.deployed"
    assert (
        event["data"].items() >= {"project_id": catalog.id, "concept_id": concept, "concept": "Café"}.items()
    )


def test_a_secret_is_shown_once_stored_encrypted_and_can_be_replaced(team, project, receivers):
    receiver = receivers()
    webhook = subscribe(team, project, receiver.url)
    path = f"webhooks/{webhook['id']}/"
    assert team.owner.get(path)["secret"] is None
    with team.scope():
        assert webhook["secret"].removeprefix("whsec_") not in str(Webhook.objects.values().get())
    new = team.owner.post(f"{path}secret/")["secret"]
    team.owner.post(f"{path}ping/")
    tried(team, webhook)
    assert Verifier(new).verify(*receiver.requests[0])["type"] == "ping"
    with pytest.raises(WebhookVerificationError):
        Verifier(webhook["secret"]).verify(*receiver.requests[0])
    team.owner.delete(path)
    assert audited(team)[-3:] == ["webhook.made", "webhook.secret_replaced", "webhook.deleted"]


def test_failures_are_retried_ever_later_then_given_up_and_can_be_redelivered(team, project, receivers):
    receiver = receivers(statuses=[500] * 9)
    webhook = subscribe(team, project, receiver.url)
    team.owner.post(f"webhooks/{webhook['id']}/ping/")
    waits = []
    for attempt in range(1, 9):
        delivery = tried(team, webhook, attempt)
        assert team.owner.get(f"projects/{project}/")["pending_jobs"] == 0
        waits.append(delivery["next_attempt_at"])
        with team.scope():
            Delivery.objects.update(next_attempt_at=delivery["created_at"])
        bring_forward(team, job_kinds.DELIVER)
    assert waits == sorted(waits) and waits[-1][:10] > delivery["created_at"][:10]
    failed = tried(team, webhook, 9)
    assert (failed["status"], failed["attempts"][0]["error"]) == ("failed", "The receiver answered 500.")

    team.owner.post(f"deliveries/{failed['id']}/redeliver/")
    assert tried(team, webhook)["status"] == "delivered"
    assert len({(body, headers["webhook-id"]) for body, headers in receiver.requests}) == 1
    assert len(receiver.requests) == 10

    def jobs_left():
        with team.scope():
            return Job.objects.filter(kind=job_kinds.DELIVER.name).count()

    eventually(lambda: jobs_left() == 0)


def test_slow_receivers_hold_up_neither_ingest_nor_other_receivers(team, project, receivers):
    slow, quick = [receivers(drips=True) for _ in range(2)], receivers()
    stuck = [subscribe(team, project, each.url, ["scores.added"]) for each in slow]
    told = subscribe(team, project, quick.url)
    with team.scope():
        for _ in range(50):
            announce("scores.added", project, clips=1)
    eventually(lambda: all(each.requests for each in slow))
    upload(team.owner, project, b"not a video", "video")
    assert tried(team, told)["event"] == "video.failed"
    oldest = eventually(lambda: log(team, stuck[0])[-1]["attempts"])
    assert "did not answer within" in oldest[0]["error"]
    assert len(slow[0].requests) < 50
    for each in stuck:
        team.owner.patch(f"webhooks/{each['id']}/", enabled=False)
        assert log(team, each, status="pending") == []


def test_a_receiver_that_is_gone_switches_its_webhook_off(team, project, receivers):
    webhook = subscribe(team, project, receivers(statuses=[410]).url)
    team.owner.post(f"webhooks/{webhook['id']}/ping/")
    assert tried(team, webhook)["status"] == "failed"
    assert team.owner.post(f"webhooks/{webhook['id']}/ping/", expect=409)["code"] == "disabled"


def test_the_log_keeps_only_the_newest_ended_deliveries(team, project, receivers):
    webhook = subscribe(team, project, receivers().url)
    with team.scope():
        old = Delivery.objects.bulk_create(
            Delivery(webhook_id=webhook["id"], status="delivered") for _ in range(webhooks.ENDED_KEPT + 4)
        )
    team.owner.post(f"webhooks/{webhook['id']}/ping/")

    def oldest():
        with team.scope():
            return Delivery.objects.earliest("pk")

    eventually(lambda: oldest() == old[5])


def test_a_private_address_is_refused_when_typed_and_when_sending(team, project, receivers):
    private = receivers(host="127.0.0.2")
    assert "VA_ALLOWED_NETWORKS" in subscribe(team, project, private.url, expect=400)["detail"]
    for url in (
        "receiver",
        "ftp://127.0.0.2/",
        "http://127.0.0.2:99999/",
        "http://a:b@127.0.0.2/",
        "http://[/",
    ):
        assert "URL" in subscribe(team, project, url, expect=400)["fields"]["url"][0]

    redirecting = subscribe(team, project, receivers(statuses=[307], location=private.url).url)
    moved = subscribe(team, project, receivers().url)
    with team.scope():
        Webhook.objects.filter(pk=moved["id"]).update(url=private.url)
    for webhook, cause in ((redirecting, "Redirects are not followed"), (moved, "not a public address")):
        team.owner.post(f"webhooks/{webhook['id']}/ping/")
        assert cause in tried(team, webhook)["attempts"][0]["error"]
        team.owner.delete(f"webhooks/{webhook['id']}/")
    assert private.connections == 0
