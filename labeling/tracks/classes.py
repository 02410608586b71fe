"""Making and changing a project's classes of objects."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone

from labeling.catalog.models import Project
from labeling.catalog.selectors import lock_project
from labeling.catalog.services import unique_name
from labeling.errors import Refusal
from labeling.organizations import audit
from labeling.organizations.models import User
from labeling.review import services as review
from labeling.review.models import Guideline
from labeling.tracks import checking
from labeling.tracks.models import ObjectClass
from labeling.tracks.selectors import live_classes
from labeling.tracks.state import State

MAX_ATTRIBUTES = 50
MAX_VALUES = 200
# Okabe and Ito's colours, which colour-blind people can tell apart.
COLORS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#0072b2")
FIRST_RULE = (
    "Box an object that is partly out of frame for as long as it can be recognised, up to the picture's edge."
)
Attribute = dict[str, Any]


def create_class(
    *, project: Project, name: str, color: str = "", attributes: Sequence[Attribute] = (), **more: Any
) -> ObjectClass:
    lock_project(project.pk)
    color = color or COLORS[ObjectClass.objects.filter(project=project).count() % len(COLORS)]
    with unique_name("class", name):
        made = ObjectClass.objects.create(
            project=project, name=name, color=color, attributes=attributes, accepted=attributes, **more
        )
    audit.record("class.made", f"Made the class “{name}”", project_id=project.pk)
    if (author := audit.actor()) and not review.current_guideline(project.boxes_topic):
        save_guideline(project=project, author=author, based_on=0, text="", rules=[{"text": FIRST_RULE}])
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


def save_guideline(*, project: Project, author: User, **version: Any) -> Guideline:
    lock_project(project.pk)
    return review.save_guideline(
        project_id=project.pk, topic=project.boxes_topic, title="boxes", author=author, **version
    )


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


def accepted(object_class: ObjectClass, attributes: Mapping[str, str]) -> dict[str, str]:
    """Those of the attributes that the class takes."""
    allowed = {each["name"]: each["values"] for each in object_class.accepted} if attributes else {}
    return {
        name: value
        for name, value in attributes.items()
        if name in allowed and (value in allowed[name] or not allowed[name])
    }


def check_attributes(*, object_class: ObjectClass, state: State) -> None:
    for attributes in [state.attributes, *(keyframe.attributes for keyframe in state.keyframes)]:
        check_values(object_class, attributes)


def check_values(object_class: ObjectClass, attributes: Mapping[str, str]) -> None:
    if refused := sorted(attributes.keys() - accepted(object_class, attributes).keys()):
        fault = f"has no attribute “{refused[0]}” with the value “{attributes[refused[0]]}”"
        raise Refusal("bad_attribute", f"The class “{object_class.name}” {fault}.")
