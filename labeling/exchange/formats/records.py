"""Checking JSON against a description, with a message that names the place."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from labeling.exchange.formats.dataset import LARGEST
from labeling.table_file import BadFile

Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST, allow_inf_nan=False)]

Amount = Annotated[float, Field(ge=0, le=LARGEST, allow_inf_nan=False)]


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


R = TypeVar("R", bound=Record)


def checked(kind: type[R], content: Any, place: str) -> R:
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        field = ".".join(map(str, first["loc"]))[:100]
        fault = "It should be an object" if first["type"] == "model_type" else first["msg"]
        raise BadFile(f"{place}{field and f', {field}'}: {fault}.") from None
