"""One look in light and dark. Widgets read `colours()` when built; a change rebuilds the window."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette, QPixmap, QPixmapCache
from PySide6.QtWidgets import QApplication, QWidget

from geoopt_gui.paths import RESOURCES

ICONS = RESOURCES / "icons"

# Okabe and Ito's colour-blind-safe set, less its yellow and black, which vanish on one background.
SERIES = ("#0f7fc4", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8a8f98")
NEUTRAL = SERIES[-1]


@dataclass(frozen=True)
class Colours:
    """The colours of one theme, by their use."""

    window: str
    surface: str
    stripe: str
    border: str
    outline: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    link: str
    selection: str
    notice: str
    notice_tint: str
    good: str
    good_tint: str
    warning: str
    warning_tint: str
    error: str
    error_tint: str


LIGHT = Colours(
    window="#f3f5f8",
    surface="#ffffff",
    stripe="#f8f9fb",
    border="#e1e5eb",
    outline="#c6cdd6",
    text="#1d2530",
    muted="#5b6675",
    faint="#98a2af",
    accent="#0f6cbd",
    accent_hover="#0c5ca3",
    link="#0f63ad",
    selection="#dfecf9",
    notice="#0f63ad",
    notice_tint="#e4effa",
    good="#0b7552",
    good_tint="#e0f3eb",
    warning="#845200",
    warning_tint="#fdf0d3",
    error="#b52d1f",
    error_tint="#fce6e3",
)
DARK = Colours(
    window="#171b21",
    surface="#20252d",
    stripe="#252b34",
    border="#313843",
    outline="#48515f",
    text="#e4e8ee",
    muted="#a2acb9",
    faint="#6f7a89",
    accent="#2277c7",
    accent_hover="#3086d6",
    link="#7ab8f2",
    selection="#263c55",
    notice="#7ab8f2",
    notice_tint="#203247",
    good="#62cfa4",
    good_tint="#1c382f",
    warning="#f0c060",
    warning_tint="#3d331c",
    error="#f5948a",
    error_tint="#452624",
)

_current = LIGHT


def colours() -> Colours:
    return _current


def series_colour(index: int) -> str:
    return SERIES[index % len(SERIES)]


def icon(name: str, colour: str = "") -> QIcon:
    """One of `resources/icons`, in the colour of muted text unless another is given."""
    colour, pixmap = colour or _current.muted, QPixmap()
    if not QPixmapCache.find(name + colour, pixmap):
        drawing = (
            (ICONS / f"{name}.svg").read_text(encoding="utf-8").replace("currentColor", colour)
        )
        pixmap.loadFromData(drawing.replace("<svg ", '<svg width="72" height="72" ').encode())
        QPixmapCache.insert(name + colour, pixmap)
    return QIcon(pixmap)


def severity_icon(severity: str) -> QIcon:
    return icon(severity, getattr(_current, severity))


def apply_theme(window: QWidget, appearance: str) -> None:
    """`appearance` is `light`, `dark` or `system`.

    The sheet is the window's. Were it the application's, Qt would style every widget again each
    time that it is put into another, which takes half of the time to build a page.
    """
    global _current
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if appearance == "system" else appearance == "dark"
    _current = DARK if dark else LIGHT
    template = Template((RESOURCES / "theme.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(_current), icons=ICONS.as_posix())
    if sheet != window.styleSheet():  # styling every widget again is slow
        QApplication.setPalette(_palette(_current))
        window.setStyleSheet(sheet)


def _palette(scheme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(scheme.surface), QColor(scheme.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)
    for name, colour in {
        **dict.fromkeys(texts, scheme.text),
        role.Base: scheme.surface,
        role.AlternateBase: scheme.stripe,
        role.Highlight: scheme.selection,
        role.Accent: scheme.accent,
        role.Link: scheme.link,
        role.PlaceholderText: scheme.faint,
    }.items():
        palette.setColor(name, QColor(colour))
    for name in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, name, QColor(scheme.faint))
    return palette
