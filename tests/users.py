"""People who reach an installation over HTTP alone, for drills and benchmarks. `people` has those of the tests."""

import hashlib
import itertools
import time
import uuid
from collections import Counter

import httpx

PASSWORD = "a long test password"


class User:
    """Repeats a request until it is answered, as the web app does, and takes the servers in turn."""

    def __init__(self, urls, token, patience_s=300):
        self.urls, self.token, self.patience_s = urls, token, patience_s
        self.turns, self.http, self.setbacks = itertools.cycle(urls), httpx.Client(timeout=120), Counter()

    def send(self, method, path, **options):
        deadline = time.monotonic() + self.patience_s
        headers = (
            {} if "://" in path and "/api/v1/" not in path else {"Authorization": f"Bearer {self.token}"}
        )
        headers |= options.pop("headers", {})
        while True:
            url = path if "://" in path else f"{next(self.turns)}/api/v1/{path}"
            try:
                reply = self.http.request(method, url, headers=headers, **options)
                if not reply.is_server_error:
                    return reply
                setback = reply.status_code if "/api/v1/" in url else "storage"
            except httpx.TransportError:
                setback = "no reply"
            self.setbacks[setback] += 1
            assert time.monotonic() < deadline, (method, path, setback)
            time.sleep(0.5)

    def json(self, method, path, **options):
        reply = self.send(method, path, **options)
        assert reply.is_success, (method, path, reply.status_code, reply.text)
        return reply.json() if reply.content else None

    def get(self, path, /, **query):
        return self.json("GET", path, params=query or None)

    def post(self, path, /, **body):
        return self.json("POST", path, json=body)

    def rows(self, path, /, **query):
        page = self.get(path, **{"limit": 1000} | query)
        rows = page["results"]
        while page["next"]:
            page = self.get(page["next"])
            rows += page["results"]
        return rows

    def colleague(self, role, email=None):
        secret = self.post("invitations/", role=role)["link"].rstrip("/").rsplit("/", 1)[1]
        with httpx.Client(base_url=f"{self.urls[0]}/api/v1/", timeout=120) as browser:

            def post(path, **body):
                headers = {"X-CSRFToken": browser.cookies["csrftoken"]}
                return browser.post(path, json=body, headers=headers).raise_for_status().json()

            browser.get("session/")
            email = email or f"{role}-{uuid.uuid4().hex[:8]}@example.com"
            post(f"join/{secret}/", email=email, name=role.title(), password=PASSWORD)
            return User(self.urls, post("tokens/", name="Drill", role=role)["secret"])

    def upload(self, project, name, content):
        """Gives the video's id."""
        described = {"name": name, "size": len(content), "fingerprint": hashlib.sha256(content).hexdigest()}
        upload = self.post(f"projects/{project}/uploads/", **described)
        for part in upload["parts"]:
            start = (part["number"] - 1) * upload["part_size"]
            self.send(
                "PUT", part["url"], content=content[start : start + upload["part_size"]]
            ).raise_for_status()
        return self.post(f"uploads/{upload['id']}/complete/")["video"]

    def settle(self, project):
        """Wait until the project's jobs have ended. Gives the number of those that have not."""
        deadline = time.monotonic() + self.patience_s
        while (pending := self.get(f"projects/{project}/")["pending_jobs"]) and time.monotonic() < deadline:
            time.sleep(0.3)
        return pending
