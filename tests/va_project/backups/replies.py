"""What an installation says, in a form that another address, and a later release, can be held to."""

import hashlib
import time

from tests.users import User
from workers.video.demo.line import FPS, Line
from workers.video.pictures import jpeg

LINE = Line(5, 10, script=[], height=180)
# Frames of the line: in the video, and sent by the camera.
STORED, PUSHED = 88, 10


def push(owner, camera, number):
    """Show the camera a frame of the line. Gives its page once that has been watched."""
    query = {"run": "kept", "number": number, "elapsed_s": 2 * number / FPS}
    picture = jpeg(LINE.picture(2 * number), quality=90)
    User(owner.urls, camera["token"]).json("POST", "camera/frames/", params=query, content=picture)
    while (page := owner.get(f"cameras/{camera['id']}/"))["waiting"] and not page["error"]:
        time.sleep(0.2)
    return page


def settled(user, reply):
    """Each link to an object becomes the hash and the type of what it serves."""
    if isinstance(reply, dict):
        return {name: settled(user, value) for name, value in reply.items()}
    if isinstance(reply, list):
        return [settled(user, value) for value in reply]
    if isinstance(reply, str) and "X-Amz-Signature" in reply:
        served = user.send("GET", reply).raise_for_status()
        return f"{served.headers['content-type']} {hashlib.sha256(served.content).hexdigest()}"
    return reply


def as_far_as(now, then):
    """`now`, without the members that have been added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_far_as(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_far_as, now, then))
    return now
