"""The programs that the user starts, all from installer/launcher.c."""

from pathlib import Path

from host import run
from making.release import SOURCES, VERSION, four_numbers

# Each program's module, its subsystem, and the way from its folder to Python's.
LAUNCHERS = {
    "GeoOpt.exe": ("geoopt_gui", "windows", "runtime"),
    "bin/geoopt-gui.exe": ("geoopt_gui", "windows", "../runtime"),
    "bin/geoopt.exe": ("geoopt_gui.cli", "console", "../runtime"),
}
OPTIONS = ("-Os", "-s", "-Wall", "-Werror", "-municode", "-Wl,--stack,4194304")


def compile_all(bundle: Path, pictures: Path) -> None:
    resources = pictures / "resources.o"
    run(
        *("x86_64-w64-mingw32-windres", f"-I{pictures}", f"-I{SOURCES}"),
        *(rf"-DVERSION=\"{VERSION}\"", f"-DNUMBERS={','.join(four_numbers(VERSION))}"),
        *(SOURCES / "launcher.rc", resources),
    )
    (bundle / "bin").mkdir()
    for name, (module, subsystem, runtime) in LAUNCHERS.items():
        run(
            *("x86_64-w64-mingw32-gcc-win32", *OPTIONS, f"-m{subsystem}"),
            *(f'-DMODULE=L"{module}"', f'-DRUNTIME=L"{runtime}"'),
            f"-DHAS_WINDOW={int(subsystem == 'windows')}",
            *(SOURCES / "launcher.c", resources, "-o", bundle / name),
        )
