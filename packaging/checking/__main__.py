import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from checking import installing, released, screen, using
from checking.installation import Installation
from checking.wine import new_computer
from making.release import INSTALLER

CHECKS = (
    installing.refuses_an_old_windows,
    installing.refuses_a_folder_that_it_would_harm_or_not_fit,
    installing.speaks_chinese_and_english,
    installing.installs_silently_among_a_users_files,
    installing.needs_no_dll_beyond_its_own_and_windows,
    installing.adds_the_command_to_the_path,
    installing.ships_what_the_licences_ask_for,
    using.imports_every_module,
    using.predicts_as_on_linux,
    using.exports_a_workbook_and_a_report,
    using.compares_with_the_baselines,
    using.exports_a_drawing,
    using.analyses_a_station,
    using.redirects_a_table_for_excel,
    using.explains_a_blocked_library,
    using.opens_from_the_start_menu,
    using.opens_a_project_by_its_file_type,
    using.trains_in_the_window,
    installing.refuses_to_change_a_running_program,
    installing.uninstalls_only_its_own_files,
    installing.upgrades_without_stale_files,
)
NEEDING_HISTORY = (installing.upgrades_from_the_released_version,)


def check_all(app: Installation, checks: Sequence[Callable[[Installation], None]]) -> None:
    for check in checks:
        print(check.__name__, end=": ")
        started = time.monotonic()
        try:
            check(app)
        except BaseException:
            screen.photograph("failed")
            print(f"FAILED. The screen is in {screen.SCREENSHOTS}.")
            raise
        print(f"ok ({time.monotonic() - started:.0f} s)")
    skipped = len(CHECKS) + len(NEEDING_HISTORY) - len(checks)
    print(f"{len(checks)} passed, 0 failed, {skipped} skipped")


def possible_checks(for_release: bool) -> Sequence[Callable[[Installation], None]]:
    if released.is_in_history():
        released.build()
        return CHECKS + NEEDING_HISTORY
    print(
        f"Commit {released.COMMIT[:7]} is not in this checkout's history, so the upgrade from it "
        "CANNOT BE CHECKED. Use a full clone, or run: git fetch --unshallow"
    )
    if for_release:
        sys.exit(1)
    return CHECKS


if __name__ == "__main__":
    if not INSTALLER.exists():
        sys.exit(f"There is no {INSTALLER}. Run packaging/build_windows.py first.")
    checks = possible_checks("--release" in sys.argv)
    shutil.rmtree(screen.SCREENSHOTS, ignore_errors=True)
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with scratch, new_computer(Path(scratch.name)) as wine:
        check_all(Installation(wine, wine.drive / "Program Files" / "岩土 软件 (2)"), checks)
