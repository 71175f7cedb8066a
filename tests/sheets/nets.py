"""Cuts a net out as its cut file says, and folds it in three dimensions along the dashes of its PDF."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pdfplumber
from shapely import LineString, Point, Polygon, get_parts, polygonize, snap, union_all

from tests.reading import MM

CLOSE = 0.03


class Folded(NamedTuple):
    """Flat, a panel has y up and its print towards +z. `place` takes that into space."""

    flat: Polygon
    text: str
    up: np.ndarray
    place: np.ndarray

    @property
    def corners(self):
        return (np.array([(x, y, 0, 1) for x, y in self.flat.exterior.coords[:-1]]) @ self.place.T)[:, :3]

    @property
    def facing(self):
        return self.place[:3, 2]

    @property
    def upright(self):
        """Which way its first letter stands."""
        return self.place[:3, :2] @ self.up

    def covers(self, other):
        """Does the other lie flat against it, and within it?"""
        seen = np.c_[other.corners, np.ones(len(other.corners))] @ np.linalg.inv(self.place).T
        return abs(seen[:, 2]).max() < 0.1 and self.flat.buffer(0.1).contains(Polygon(seen[:, :2]))


def fold(pdf, degrees):
    """The first net's panels. `degrees` gives the turn, away from the print, between two flat ones."""
    with pdfplumber.open(pdf) as document:
        page = document.pages[0]
        dashed = [each["pts"] for each in page.lines + page.curves if each["dash"] and each["dash"][0]]
        scores = [LineString([(x * MM, (page.height - y) * MM) for x, y in line]) for line in dashed]
        letters, height = [(char["text"], np.array(char["matrix"])) for char in page.chars], page.height * MM
    cuts = ElementTree.parse(pdf.parent / f"cut/{pdf.stem}-01.svg").find(".//*[@id='cut']")
    points = np.array(re.findall(r"-?[\d.]+", cuts[0].get("d")), float).reshape(-1, 2)
    outline = Polygon(points * (1, -1) + (0, height))
    assert outline.is_valid, "the net overlaps itself"
    lines = outline.exterior
    for score in scores:
        if outline.buffer(CLOSE).contains(score):
            score = snap(score, lines, CLOSE)
            lines = union_all([snap(lines, score, CLOSE), score])
    panels = sorted(
        (each.simplify(0.01) for each in get_parts(polygonize(get_parts(lines)))), key=lambda p: -p.area
    )
    rims = [panel.exterior.buffer(CLOSE) for panel in panels]
    folds = [{line for line in scores if rim.contains(line)} for rim in rims]
    places, waiting = {0: np.eye(4)}, [0]
    for held in waiting:
        for index, panel in enumerate(panels):
            if index not in places and (shared := folds[held] & folds[index]):
                places[index] = places[held] @ _crease(shared.pop(), panel, degrees(panels[held], panel))
                waiting.append(index)
    assert len(places) == len(panels)
    found = []
    for index, panel in enumerate(panels):
        own = [(text, at) for text, at in letters if panel.contains(Point(at[4:] * MM))]
        up = own[0][1][2:4] / np.linalg.norm(own[0][1][2:4]) if own else np.zeros(2)
        found.append(Folded(panel, "".join(text for text, _ in own), up, places[index]))
    return found


def _crease(hinge, panel, degrees):
    start, end = (np.array([*point, 0]) for point in hinge.coords)
    axis = (end - start) / np.linalg.norm(end - start)
    if np.cross(axis, [*panel.centroid.coords[0], 0] - start)[2] > 0:
        axis = -axis
    cross, turn = np.cross(np.eye(3), axis), np.radians(degrees)
    matrix = np.eye(4)
    matrix[:3, :3] += np.sin(turn) * cross + (1 - np.cos(turn)) * cross @ cross
    matrix[:3, 3] = start - matrix[:3, :3] @ start
    return matrix
