"""Making and changing a project's classes of objects."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone

from labeling.catalog.models import Project
from labeling.catalog.selectors import lock_project
from labeling.catalog.services import unique_name
from labeling.errors import Refusal
from labeling.organizations import audit
from labeling.tracks import checking
from labeling.tracks.models import ObjectClass
from labeling.tracks.selectors import live_classes
from labeling.tracks.state import State

MAX_ATTRIBUTES = 50
MAX_VALUES = 200
# Okabe and Ito's colours, which colour-blind people can tell apart.
COLORS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#0072b2")
Attribute = dict[str, Any]


def create_class(
    *, project: Project, name: str, color: str = "", attributes: Sequence[Attribute] = (), **more: Any
) -> ObjectClass:
    color = color or COLORS[ObjectClass.objects.filter(project=project).count() % len(COLORS)]
    with unique_name("class", name):
        made = ObjectClass.objects.create(
            project=project, name=name, color=color, attributes=attributes, accepted=attributes, **more
        )
    audit.record("class.made", f"Made the class “{name}”", project_id=project.pk)
    return made


def update_class(*, object_class: ObjectClass, **fields: Any) -> None:
    lock_project(object_class.project_id)
    object_class.refresh_from_db()
    accepted = _joined(object_class.accepted, fields.get("attributes", []))
    with unique_name("class", fields.get("name", object_class.name)):
        ObjectClass.objects.filter(pk=object_class.pk).update(**fields, accepted=accepted)
    if fields.get("speed_limit", object_class.speed_limit) != object_class.speed_limit:
        checking.check_again(object_class=object_class)
    summary = f"Changed {', '.join(fields)} of the class “{object_class.name}”"
    audit.record("class.changed", summary, project_id=object_class.project_id)
    object_class.refresh_from_db()


def set_deleted(*, object_class: ObjectClass, deleted: bool) -> None:
    """A deleted class hides its tracks, and still takes edits that were on their way."""
    object_class.deleted_at = timezone.now() if deleted else None
    with unique_name("class", object_class.name):
        object_class.save(update_fields=["deleted_at"])
    done = "deleted" if deleted else "restored"
    summary = f"{done.title()} the class “{object_class.name}”"
    audit.record(f"class.{done}", summary, project_id=object_class.project_id)


def ensure_classes(
    *, project: Project, wanted: Mapping[str, Sequence[Attribute]]
) -> tuple[dict[str, ObjectClass], list[str]]:
    """The classes of these names, with at least these attributes and values. Also gives the names that are new."""
    lock_project(project.pk)
    found = {each.name: each for each in live_classes().filter(project=project, name__in=list(wanted))}
    new = [name for name in wanted if name not in found]
    for name, attributes in wanted.items():
        if name not in found:
            found[name] = create_class(project=project, name=name, attributes=_joined([], attributes))
        elif (joined := _joined(found[name].attributes, attributes)) != found[name].attributes:
            update_class(object_class=found[name], attributes=joined)
    return found, new


def _joined(held: Sequence[Attribute], more: Sequence[Attribute]) -> list[Attribute]:
    """An attribute without values takes any text, and so does one with too many to choose from."""
    joined = {each["name"]: each for each in held}
    for each in more:
        old = joined.get(each["name"], each)
        values = list(dict.fromkeys([*old["values"], *each["values"]]))
        joined[each["name"]] = {
            "name": each["name"],
            "values": values if old["values"] and each["values"] and len(values) <= MAX_VALUES else [],
            "per_frame": old["per_frame"] or each["per_frame"],
        }
    return list(joined.values())


def check_attributes(*, object_class: ObjectClass, state: State) -> None:
    accepted = {each["name"]: each["values"] for each in object_class.accepted}
    for attributes in [state.attributes, *(keyframe.attributes for keyframe in state.keyframes)]:
        for name, value in attributes.items():
            if name not in accepted:
                raise Refusal("bad_attribute", f"The class “{object_class.name}” has no attribute “{name}”.")
            if accepted[name] and value not in accepted[name]:
                raise Refusal("bad_attribute", f"“{value}” is not a value of the attribute “{name}”.")
