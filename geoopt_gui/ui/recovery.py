"""Unsaved work is copied aside, and offered back after a crash.

Each running window locks a name in the recovery folder. A copy whose lock is free was left behind.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from geoopt_gui.files import replacing
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job
from geoopt_gui.project.project import Project
from geoopt_gui.ui import dialogs, documents
from geoopt_gui.ui.data_folder import data_folder
from geoopt_gui.ui.session import ProjectFile, Session
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.worker import Task, Worker

DELAY_MS = 2000


@dataclass(frozen=True)
class RecoveryCopy:
    """An autosaved project. A note beside it holds its name, its own file and that file's stamp."""

    path: Path

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    def origin(self) -> tuple[str, ProjectFile]:
        name, path, stamp = f"{self._note.read_text(encoding='utf-8')}\n\n".split("\n")[:3]
        return name, ProjectFile(Path(path) if path else None, stamp)

    def lock(self) -> QLockFile:
        lock = QLockFile(str(self.path.with_suffix(".lock")))
        lock.setStaleLockTime(0)
        return lock

    def write(self, project: Project, name: str, file: ProjectFile) -> Job[None]:
        with replacing(self._note) as temporary:
            temporary.write_text(f"{name}\n{file.path or ''}\n{file.stamp}", encoding="utf-8")
        yield from documents.save(project, self.path)

    def exists(self) -> bool:
        return self.path.exists() and self._note.exists()

    def delete(self) -> None:
        for path in (self.path, self._note):
            with suppress(OSError):
                path.unlink()

    @property
    def _note(self) -> Path:
        return self.path.with_suffix(".txt")


def _folder() -> Path:
    return data_folder() / "recovery"


def left_behind() -> list[RecoveryCopy]:
    """Newest first."""
    copies = [RecoveryCopy(path) for path in _folder().glob(f"*{documents.PROJECT_SUFFIX}")]
    orphans = [copy for copy in copies if copy.exists() and copy.lock().tryLock(0)]
    return sorted(orphans, key=lambda copy: copy.time, reverse=True)


class Autosave(QObject):
    """Keeps a copy of the session's unsaved work, a moment after each change."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.copy = RecoveryCopy(_folder() / f"{secrets.token_hex(6)}{documents.PROJECT_SUFFIX}")
        self._session = session
        self._warned = False
        self._worker = Worker(self)
        self._lock = self.copy.lock()
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._write)
        session.changed.connect(self._schedule)
        session.saved.connect(self._schedule)

    def adopt(self, restored: RecoveryCopy) -> None:
        """Take over a restored copy, so that the work is never without one."""
        self.shut_down()
        self.copy, self._lock = restored, restored.lock()
        self._lock.tryLock(0)

    def shut_down(self) -> None:
        self._timer.stop()
        self._worker.shut_down()
        self.copy.delete()
        self._lock.unlock()

    def _schedule(self) -> None:
        if not self._session.modified:
            self.copy.delete()
        elif not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        session = self._session
        if self._worker.busy:
            self._timer.start()
        elif session.modified:
            if not self._lock.isLocked():
                with suppress(OSError):  # the write itself reports it
                    _folder().mkdir(parents=True, exist_ok=True)
                self._lock.tryLock(0)
            job = self.copy.write(session.project, session.name, session.file)
            self._worker.start(Task(job, self._written, self._failed))

    def _written(self, _result: None) -> None:
        if not self._session.modified:
            self.copy.delete()

    def _failed(self, problem: Problem) -> None:
        if not self._warned:
            self._warned = True
            message = _("Unsaved work cannot be kept safe from a crash, so save often. {cause}")
            self._session.report(Problem("no-autosave", message.format(cause=problem.message)))


class RecoveryOffer(Messages):
    """The message that offers the newest copy left behind, and the next once that is gone."""

    def __init__(self, owner: QWidget, session: Session, autosave: Autosave) -> None:
        super().__init__(owner)
        self._session, self._autosave = session, autosave
        self._offer()

    def _offer(self) -> None:
        copy = next(iter(left_behind()), None)
        if copy is None:
            self.clear()
            return
        text = _("GeoOpt did not close properly. It kept your work on “{name}” from {time}.")
        self.say(
            text.format(name=copy.origin()[0], time=f"{copy.time:%Y-%m-%d %H:%M}"),
            "warning",
            (_("Restore"), partial(self._restore, copy)),
            (_("Discard"), partial(self._discard, copy)),
        )

    def _restore(self, copy: RecoveryCopy) -> None:
        """As unsaved changes to the file that it came from."""
        session, (_name, file) = self._session, copy.origin()

        def open_copy(project: Project) -> None:
            session.start_on(project, file=file)
            self._autosave.adopt(copy)
            self._offer()

        job = documents.load(copy.path)
        session.run_beside(job, lambda project: session.when_safe(partial(open_copy, project)))

    def _discard(self, copy: RecoveryCopy) -> None:
        """It asks, since the button stands where other messages have Dismiss."""
        if dialogs.ask(_("Discard this work for good?"), {"discard": _("Discard")}):
            copy.delete()
            self._offer()
