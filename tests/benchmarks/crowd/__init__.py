"""Every route, command and screen at an ordinary size and at ten times that, alone and with twenty users at once.

A figure is of the larger size, and its baseline is the ordinary one.
"""

import numpy as np

from tests.benchmarks.crowd import routes, screens
from tests.benchmarks.crowd.world import World
from tests.benchmarks.figures import Figure
from tests.stack import running_stack


def measure(world):
    times = routes.alone(world) | routes.commands(world)
    loads, faults = screens.visit(world, inspect=world.times == 1)
    users = [world.owner.colleague("owner") for _ in range(routes.USERS)]
    waits = [seconds for _, seconds in routes.together(world, users)]
    crowd = {f"crowd.p{share}": float(np.percentile(waits, share)) for share in (50, 95)}
    crowd["crowd.repeated_requests"] = sum(user.setbacks.total() for user in users)
    return times | loads | crowd, faults


def run(data):
    with running_stack(VA_SIGN_INS_PER_MINUTE="100") as stack:
        ordinary, faults = measure(World(stack, 1))
        larger, more = measure(World(stack, 10))
    yield from (Figure(name, seconds, ordinary[name]) for name, seconds in larger.items())
    yield Figure("screen_faults", len(faults + more), None, "\n".join(faults + more))
