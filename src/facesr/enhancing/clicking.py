"""Marking eyes and mouths by hand, in a window."""

from typing import Any

import numpy as np

from facesr.arrays import Array
from facesr.errors import InputError

ASKED = ("an eye", "the other eye", "the middle of the mouth")
KEYS = "Wheel: zoom.  Right click: undo.  Enter: done.  Escape: give up."


def check_display() -> None:
    from matplotlib import pyplot
    from matplotlib.backends import backend_registry

    try:
        pyplot.switch_backend(pyplot.get_backend())  # Loading it is what finds the display.
        if backend_registry.resolve_backend(pyplot.get_backend())[1]:
            return
    except ImportError:
        pass
    raise InputError(
        "no window can be opened: clicks need a display, and Python with Tk or Qt. "
        "Give the points with --eyes and --mouth, or --points"
    )


def click_faces(pixels: Array) -> Array:
    """Return the (faces, 3, 2) points that the user marks."""
    from matplotlib import pyplot

    check_display()
    figure = pyplot.figure("facesr", figsize=(8, 8), layout="constrained", clear=True)
    marking = Marking(figure, pixels)
    figure.canvas.mpl_connect("close_event", lambda _: figure.canvas.stop_event_loop())
    figure.show()
    figure.canvas.start_event_loop()
    pyplot.close(figure)
    return marking.faces()


class Marking:
    """Collects the user's clicks on an (H, W) or (H, W, 3) picture in a Matplotlib figure.

    Every three clicks are the eyes and the mouth of one face. Matplotlib, too, puts pixel centres
    at whole numbers.
    """

    def __init__(self, figure: Any, pixels: Array) -> None:
        self._canvas, self._axes = figure.canvas, figure.subplots()
        self._axes.imshow(pixels, cmap="gray", vmin=0, vmax=255, interpolation="nearest")
        self._axes.set(xlabel=KEYS, autoscale_on=False)
        (self._marks,) = self._axes.plot([], [], "+", color="lime", markersize=12)
        self._points: list[tuple[float, float]] = []
        self._canvas.mpl_connect("button_press_event", self._click)
        self._canvas.mpl_connect("scroll_event", self._zoom)
        self._canvas.mpl_connect("key_press_event", self._key)
        self._draw()

    def faces(self) -> Array:
        """Return the clicks as (faces, 3, 2) points."""
        if not self._points or len(self._points) % 3:
            raise InputError("the window was closed before both eyes and the mouth were marked")
        return np.reshape(self._points, (-1, 3, 2)).round(2)

    def _click(self, event: Any) -> None:
        if event.inaxes and not self._canvas.widgetlock.locked():  # Not the toolbar's zoom or pan.
            if event.button == 1:
                self._points.append((event.xdata, event.ydata))
            elif event.button == 3:
                del self._points[-1:]
            self._draw()

    def _zoom(self, event: Any) -> None:
        if event.inaxes:
            factor, x, y = 0.7**event.step, event.xdata, event.ydata
            self._axes.set_xlim([x + factor * (end - x) for end in self._axes.get_xlim()])
            self._axes.set_ylim([y + factor * (end - y) for end in self._axes.get_ylim()])
            self._draw()

    def _key(self, event: Any) -> None:
        if event.key == "escape":
            self._points.clear()
        if event.key in ("enter", "escape") and len(self._points) % 3 == 0:
            self._canvas.stop_event_loop()

    def _draw(self) -> None:
        face, part = divmod(len(self._points), 3)
        done = ", or press Enter" if face and not part else ""
        self._axes.set_title(f"Face {face + 1}: click {ASKED[part]}{done}")
        self._marks.set_data(*np.reshape(self._points, (-1, 2)).T)
        self._canvas.draw_idle()
