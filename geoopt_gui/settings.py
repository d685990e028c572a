"""Settings are declared once; forms, options, checks, the saved file and the docs read them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from types import NoneType
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError


@dataclass(frozen=True)
class Declaration:
    """How a setting is shown to the user, and the values that it allows.

    `label`, `help` and the values of `choices` are untranslated.
    """

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    unit: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    advanced: bool = False

    def allowed(self) -> str:
        if self.choices:
            return ", ".join(self.choices)
        if self.low is None or self.high is None:
            return ""
        return _("{low:.10g} to {high:.10g}").format(low=self.low, high=self.high)


def setting(default: Any, label: str, help: str, **details: Any) -> Any:
    """Declare a field of a `Settings` model. `details` are those of `Declaration`."""
    declaration = Declaration(label, help, **details)
    info = Field(default, ge=declaration.low, le=declaration.high)
    info.metadata.append(declaration)
    return info


class Settings(BaseModel):
    """A frozen group of settings, from which forms, options and checks derive."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        return {
            name: item
            for name, info in cls.model_fields.items()
            for item in info.metadata
            if isinstance(item, Declaration)
        }

    @classmethod
    def is_optional(cls, name: str) -> bool:
        return NoneType in get_args(cls.model_fields[name].annotation)

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """Build from what a user gave, or say in their words what is wrong with it."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise cls._refusal(error, values) from None

    def changed(self, **values: Any) -> Self:
        return self.checked(**(dict(self) | values))

    @classmethod
    def _refusal(cls, error: ValidationError, values: Mapping[str, Any]) -> ProblemError:
        detail = error.errors()[0]
        cause = detail.get("ctx", {}).get("error")
        if isinstance(cause, ProblemError):
            return cause
        name = str(detail["loc"][0])
        declaration = cls.declarations().get(name, Declaration(name, ""))
        message = _("{setting} cannot be {value}.").format(
            setting=_(declaration.label), value=values.get(name)
        )
        if allowed := declaration.allowed():
            message += " " + _("Allowed: {allowed}.").format(allowed=allowed)
        return ProblemError("bad-setting", message)


def check_choice(name: object, choices: Collection[str]) -> None:
    if name not in choices:
        message = _("{name} is not one of: {choices}.")
        raise ProblemError("bad-setting", message.format(name=name, choices=", ".join(choices)))


def checked_number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        message = _("“{text}” is not a number.").format(text=value)
        raise ProblemError("not-a-number", message) from None
