"""Tabs that draw only while they are in view."""

from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

Result = TypeVar("Result")


class LazyTab(QWidget, Generic[Result]):
    """A view of the latest `result`. While it is hidden, drawing waits until it is shown."""

    def __init__(self) -> None:
        super().__init__()
        self.result: Result | None = None
        self._drawn: Result | None = None

    def take(self, result: Result) -> None:
        self.result = result
        if self.isVisible() and result is not self._drawn:
            self.redraw()

    def redraw(self) -> None:
        self._drawn = self.result
        if self.result:
            self.draw(self.result)

    def draw(self, result: Result, /) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        if self.result:
            self.take(self.result)
