"""The HTTP client behind every command but `va up`."""

import json
import os
import time
from collections.abc import Iterator
from typing import Any

import httpx

from va_project.home import client_file

RETRY_FOR_S = 60
TRY_AGAIN = (429, 502, 503, 504)


class Failure(Exception):
    """Ends the command with this message."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class Client:
    def __init__(self) -> None:
        url, token = os.environ.get("VA_URL"), os.environ.get("VA_TOKEN")
        if not (url and token) and client_file().exists():
            saved = json.loads(client_file().read_text())
            url = url or saved.get("url")
            # The saved token is sent to the server that issued it and to no other.
            if url and url.rstrip("/") == saved.get("url"):
                token = token or saved.get("token")
        if not url:
            raise Failure("No server is known. Start one with `va up`, or set VA_URL and VA_TOKEN.")
        self.url = url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx.Client(timeout=httpx.Timeout(120, connect=5))
        self._reached = False

    def send(self, method: str, url: str, **options: Any) -> httpx.Response:
        """Once the server has answered, ride out short outages: every request here is safe to repeat."""
        deadline = time.monotonic() + RETRY_FOR_S
        while True:
            try:
                reply = self._http.request(method, url, **options)
            except (httpx.TransportError, httpx.InvalidURL) as error:
                if not self._reached or time.monotonic() > deadline:
                    raise Failure(
                        f"Cannot reach {url.split('/api/v1/')[0].split('?')[0]}: {error}"
                    ) from error
            else:
                if reply.status_code not in TRY_AGAIN or not self._reached or time.monotonic() > deadline:
                    self._reached = True
                    return reply
            time.sleep(1)

    def request(self, method: str, path: str, **options: Any) -> Any:
        reply = self.send(method, f"{self.url}/api/v1/{path}", headers=self._headers, **options)
        if reply.headers.get("content-type") != "application/json":
            if reply.status_code == 204:
                return None
            raise Failure(
                f"{self.url} answered {reply.status_code} {reply.reason_phrase}, not with the API's JSON."
            )
        if reply.is_error:
            hint = " Set VA_TOKEN to an API token." if reply.status_code == 401 else ""
            raise Failure(f"{reply.json().get('detail')}{hint}", reply.json().get("code"))
        return reply.json()

    def get(self, path: str, **query: Any) -> Any:
        return self.request("GET", path, params={k: v for k, v in query.items() if v is not None} or None)

    def post(self, path: str, **body: Any) -> Any:
        return self.request("POST", path, json=body)

    def rows(self, path: str, **query: Any) -> Iterator[dict[str, Any]]:
        """Every row of a paged listing."""
        page = self.get(path, **{"limit": 1000, **query})
        yield from page["results"]
        while page["next"]:
            page = self.request("GET", path, params=httpx.URL(page["next"]).params)
            yield from page["results"]

    def named(self, kind: str, path: str, name: str) -> dict[str, Any]:
        """The one row of a listing that has this name."""
        found = [row for row in self.rows(path, name=name) if row["name"] == name.strip()]
        if len(found) != 1:
            raise Failure(
                f"There {'are several' if found else 'is no'} {kind}{'s' * bool(found)} named “{name}”.",
                "not_found",
            )
        return found[0]

    def project(self, name: str, *, make: bool = False) -> dict[str, Any]:
        try:
            return self.named("project", "projects/", name)
        except Failure as failure:
            if not (make and failure.code == "not_found"):
                raise
        try:
            return self.post("projects/", name=name)
        except Failure as failure:
            if failure.code != "name_taken":
                raise
            return self.project(name)

    def concept(self, project: dict[str, Any], name: str) -> dict[str, Any]:
        return self.named("concept", f"projects/{project['id']}/concepts/", name)
