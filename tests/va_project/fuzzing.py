"""Schemathesis's requests for every operation in the schema, with real ids and with awkward values.

They are made in this process and rolled back, so each meets the same objects and none starts a job.
"""

import base64
import copy
import io
import json
import random
import socket
import traceback
from contextlib import ExitStack
from unittest import mock

import hypothesis
import requests
import schemathesis
import urllib3
from django.db import connection, transaction
from django.test import Client, override_settings
from hypothesis import HealthCheck, Phase
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode, checks
from schemathesis.core.failures import FailureGroup

from tests.va_project.examples import examples, slow_examples

CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
CURSORS = [base64.b64encode(text).decode() for text in (b"p=x", b"p=%00", b"p=" + b"9" * 30, b"r=1&o=5")]
AWKWARD = [
    *("", " ", "a\0b", "\ud800", '=<b>"x"/..\\\r\n%', "x" * 5000, "²", "nan", "-inf", "1e999", "9" * 30),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
    *(-1, 0, 2**31 - 1, 2**31, 2**53, 2**63 - 1, 10**400, 1e308, -1e308, 5e-324, float("nan")),
    *(None, True, [], {}, [[]], [None], {"\0": 1}, json.loads("[" * 500 + "]" * 500)),
]
# The kind of object that a field names, where that is not its plural.
KINDS = {"object_class": "classes", "all": "concepts", "any": "concepts", "none": "concepts"}
JSON = "application/json"
NEED_A_MODEL = ("masks/prepare/", "masks/refine/")
SETTINGS = {
    "VA_SIGN_INS_PER_MINUTE": 10**6,
    "PASSWORD_HASHERS": ["django.contrib.auth.hashers.MD5PasswordHasher"],
    "EMAIL_BACKEND": "django.core.mail.backends.locmem.EmailBackend",
}


def places(value, path=()):
    """The path to each value inside a body or a query."""
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, each in inner:
        yield (*path, key)
        yield from places(each, (*path, key))


def replaced(value, path, new):
    key, *rest = path
    value = copy.copy(value)
    value[key] = replaced(value[key], rest, new) if rest else new
    return value


class InProcess(requests.adapters.HTTPAdapter):
    def __init__(self, client):
        super().__init__()
        self.client = client

    def send(self, request, **_):
        cookies = copy.deepcopy(self.client.cookies)
        try:
            with transaction.atomic():
                kind, token = request.headers.get("Content-Type", ""), request.headers.get("Authorization")
                headers = {"Authorization": token} if token else {}
                reply = self.client.generic(
                    request.method, request.path_url, request.body or b"", kind, headers=headers
                )
                content = io.BytesIO(reply.getvalue())
                if not connection.needs_rollback:
                    connection.check_constraints()
                transaction.set_rollback(True)
        finally:
            self.client.cookies = cookies
        raw = urllib3.HTTPResponse(content, dict(reply.headers), reply.status_code, preload_content=False)
        return self.build_response(request, raw)


class Fuzzer(ExitStack):
    def __init__(self, schema, world, *, effort):
        super().__init__()
        self.schema, self.world, self.effort = schemathesis.openapi.from_dict(schema), world, effort
        self.random, self.faults, self.succeeded, self.requests = random.Random(effort), {}, {}, 0
        self.ids = world.ids | {"videos": world.scene.video, "revisions": world.body["revisions"][0]}
        self.examples = examples(world) | (slow_examples(world) if effort > 1 else {})
        client = Client(SERVER_NAME="localhost")
        client.force_login(world.team.owner.user)
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.mount("http://", InProcess(client))
        self.enter_context(override_settings(**SETTINGS))
        self.enter_context(mock.patch("socket.getaddrinfo", self._only_loopback(socket.getaddrinfo)))

    @staticmethod
    def _only_loopback(resolve):
        """Made-up host names are not even looked up."""

        def stub(host, *args, **options):
            if host != "127.0.0.1":
                raise socket.gaierror
            return resolve(host, *args, **options)

        return stub

    @property
    def share_that_succeeded(self):
        return sum(self.succeeded.values()) / len(self.succeeded)

    def run(self):
        for operation in (each.ok() for each in self.schema.get_all_operations()):
            name = operation.label.replace("/api/v1/", "")
            if name.endswith(NEED_A_MODEL) and self.effort == 1:
                continue
            self.succeeded[operation.label] = False
            takes_input = bool(operation.body or operation.query)
            cases = self._cases(operation, GenerationMode.POSITIVE, 1 + self.effort * takes_input)
            tried = [
                (case, self._plausible({"query": case.query or {}, "body": case.body})) for case in cases
            ]
            if example := self.examples.get(name):
                kind = operation.body[0].media_type if operation.body else None
                case = operation.Case(
                    path_parameters=cases[0].path_parameters,
                    media_type=kind,
                    body={} if kind == JSON else example["body"] or cases[0].body,
                )
                tried.insert(0, (case, example))
            if takes_input:
                self._send_awkward(sorted(tried, key=lambda request: not self._send(*request)))
            else:
                self._send(*tried[0])
            if takes_input and self.effort > 1:
                for case in self._cases(operation, GenerationMode.NEGATIVE, self.effort):
                    self._send(case, {"query": case.query, "body": case.body})

    def _cases(self, operation, mode, count):
        found, path = [], operation.path.removeprefix("/api/v1/")
        ids = {"id": self.ids.get(path.partition("/")[0]), "member_id": self.ids["members"]}
        real = {each.name: ids[each.name] for each in operation.path_parameters if ids.get(each.name)}

        @hypothesis.settings(
            max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @hypothesis.given(operation.as_strategy(mode, path_parameters=real or None))
        def collect(case):
            found.append(case)

        try:
            collect()
        except Unsatisfiable:
            assert mode == GenerationMode.NEGATIVE, operation.label
        return found

    def _plausible(self, value, name=""):
        """With the world's own objects in place of made-up ids, and frames that its video has."""
        if isinstance(value, dict):
            return {key: self._plausible(each, key) for key, each in value.items() if key != "cursor"}
        if isinstance(value, list):
            return [self._plausible(each, name) for each in value]
        if type(value) is not int:
            return value
        kind = KINDS.get(name, f"{name.removesuffix('_id').removesuffix('s')}s")
        return self.ids.get(kind, value % 8 if name in ("frame", "frames", "start", "stop") else value)

    def _send_awkward(self, tried):
        """One value at a time, in a request that is otherwise in order. Those that succeeded come first."""
        operation, spots = tried[0][0].operation, {}
        for case, given in tried:
            inside = [("body",), *places(given["body"], ("body",))] if case.media_type == JSON else []
            for path in [*inside, *(("query", each.name) for each in operation.query)]:
                if not any(isinstance(step, int) and step for step in path):
                    spots.setdefault(path, (case, given))
        trials = [
            (path, value)
            for path in spots
            for value in (CURSORS if path == ("query", "cursor") else AWKWARD)
            if path[0] == "body" or fits_a_url(value)
        ]
        for path, value in self.random.sample(trials, min(len(trials), 3 * self.effort**2)):
            case, given = spots[path]
            self._send(case, replaced(given, path, value))

    def _send(self, case, given):
        """Whether it succeeded."""
        options = case.as_transport_kwargs(base_url="http://localhost") | {"params": given["query"]}
        if case.media_type == JSON and given["body"] is not case.body:
            options |= {"json": None, "data": json.dumps(given["body"])}
        if case.operation.path.startswith("/api/v1/camera/"):
            options["headers"] = {**options["headers"], "Authorization": f"Bearer {self.world.camera.token}"}
        self.requests += 1
        try:
            reply = self.session.request(**options)
            self.succeeded[case.operation.label] |= reply.ok
            case.validate_response(reply, checks=CHECKS)
            return reply.ok
        except (Exception, FailureGroup) as error:
            where = traceback.format_tb(error.__traceback__)[-3:] if isinstance(error, Exception) else []
            cause = str(error) if where else " ".join(map(str, error.exceptions))
            text = f"{case.operation.label} {ascii(given)[:600]}\n{''.join(where)}{type(error).__name__}: {cause[:600]}"
            self.faults.setdefault((case.operation.label, type(error), *where), text)
            return False


def fits_a_url(value):
    return isinstance(value, str | int | float) and value != "\ud800"
