"""Members of a test organization, who call the running API. Every reply is checked against the schema."""

import re
import time
import uuid
from functools import cache

import httpx
import jsonschema
from django.contrib.auth.hashers import make_password
from django.db.models.functions import Now

from labeling import storage
from labeling.jobs import services as jobs
from labeling.jobs.models import Dispatch
from labeling.organizations import services
from labeling.organizations.models import Member, Organization, User
from labeling.organizations.tenancy import scope

PASSWORD = "a long test password"
_password_hash = cache(lambda: make_password(PASSWORD))


@cache
def schema_of(url):
    return httpx.get(f"{url}/api/v1/schema/", headers={"Accept": "application/json"}, timeout=120).json()


def check_against_schema(url, reply):
    schema = schema_of(url)
    route = next(
        each for each in schema["paths"] if re.fullmatch(re.sub(r"{\w+}", "[^/]+", each), reply.url.path)
    )
    responses = schema["paths"][route][reply.request.method.lower()]["responses"]
    described = responses["default"] if reply.is_error else responses[str(reply.status_code)]
    if reply.headers.get("content-type") == "application/json":
        body = described["content"]["application/json"]["schema"]
        jsonschema.Draft202012Validator(body | {"components": schema["components"]}).validate(reply.json())


def eventually(condition, timeout_s=90):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still {value!r} after {timeout_s} s"
        time.sleep(0.1)
    return value


class Caller:
    http = httpx.Client(timeout=120)

    def __init__(self, stack, token):
        self.stack, self.token = stack, token

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def send(self, method, path, **options):
        url = path if "://" in path else f"{self.stack.url}/api/v1/{path}"
        reply = self.http.request(method, url, headers=self.headers, **options)
        assert reply.status_code != 500, self.stack.log("web")[-4000:]
        check_against_schema(self.stack.url, reply)
        return reply

    def _expecting(self, status, method, path, **options):
        """The reply's body, after checking its status: `status`, or else any success."""
        reply = self.send(method, path, **options)
        assert reply.status_code == status if status else reply.is_success, (reply.status_code, reply.text)
        return reply.json() if reply.content else None

    def get(self, path, /, *, expect=None, **query):
        return self._expecting(expect, "GET", path, params=query or None)

    def post(self, path, /, *, expect=None, **body):
        return self._expecting(expect, "POST", path, json=body)

    def patch(self, path, /, *, expect=None, **body):
        return self._expecting(expect, "PATCH", path, json=body)

    def delete(self, path, /, *, expect=None):
        return self._expecting(expect, "DELETE", path)

    def rows(self, path, /, **query):
        page = self.get(path, **query)
        rows = page["results"]
        while page["next"]:
            page = self.get(page["next"])
            rows += page["results"]
        return rows

    def va(self, *arguments):
        return self.stack.va(*arguments, token=self.token)


class Person(Caller):
    password = PASSWORD

    def __init__(self, stack, organization, role):
        self.email = f"{role}-{uuid.uuid4().hex[:8]}@example.com"
        self.user = User.objects.create(email=self.email, name=role.title(), password=_password_hash())
        self.member = Member.objects.create(organization=organization, user=self.user, role=role)
        with scope(organization.pk):
            super().__init__(
                stack, services.create_token(member=self.member, name="Test", role="owner").secret
            )


class Browser(Caller):
    """Calls the API with a session and its CSRF token, as the web app does."""

    def __init__(self, stack, person=None):
        self.stack, self.http = stack, httpx.Client(timeout=120)
        self.get("session/")
        if person:
            self.post("session/", email=person.email, password=person.password)

    @property
    def headers(self):
        return {"X-CSRFToken": self.http.cookies.get("csrftoken", "")}


class Team:
    def __init__(self, stack):
        self.stack = stack
        self.organization = Organization.objects.create(name="Test organization")
        self.owner, self.reviewer, self.annotator, self.viewer = map(
            self.add, ["owner", "reviewer", "annotator", "viewer"]
        )

    def add(self, role):
        return Person(self.stack, self.organization, role)

    def scope(self):
        """For reading and writing the organization's rows directly, as the app's own role."""
        return scope(self.organization.pk)

    def hurry(self, kind):
        """Let the delayed jobs of a kind run now, and wait for them."""
        waiting = Dispatch.objects.filter(organization=self.organization, kind=kind)
        queue = waiting[0].queue
        waiting.update(due_at=Now())
        jobs.wake(queue)
        eventually(lambda: not waiting.exists())

    def objects(self):
        """The keys of the organization's objects in S3."""
        with self.scope():
            bucket, prefix = storage.address("").values()
        return [
            each["Key"]
            for each in storage.client().list_objects_v2(Bucket=bucket, Prefix=prefix).get("Contents", [])
        ]

    def settle(self, project_id):
        """Wait until the project's jobs have ended."""
        eventually(lambda: self.owner.get(f"projects/{project_id}/")["pending_jobs"] == 0)
