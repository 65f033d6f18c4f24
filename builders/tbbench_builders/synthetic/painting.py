"""Pictures of a drive, painted far to near at twice the size and then reduced."""

from dataclasses import replace

import cv2
import numpy as np
import simplejpeg
from numpy.typing import NDArray

from tbbench_builders.synthetic import scenery
from tbbench_builders.synthetic.camera import NEAR, Camera
from tbbench_builders.synthetic.drive import CAMERA_HEIGHT, Drive
from tbbench_builders.synthetic.roads import Floats, Points
from tbbench_builders.synthetic.shapes import shape

Picture = NDArray[np.uint8]

_SUBPIXEL_BITS = 4
_HAZE_METERS = 420.0
# Faces with a smaller area, in pixels of the large canvas, are not worth a call.
_SPECK = 3.0


def pose_at(points: Points, headings: Floats, frame: float) -> tuple[Points, Floats]:
    """Poses between frames, or a little outside them; frames run along the last axis."""
    first = min(max(int(frame), 0), points.shape[-1] - 2)
    weights = np.array([first + 1 - frame, frame - first])
    return points[..., first : first + 2] @ weights, headings[..., first : first + 2] @ weights


class Painter:
    def __init__(self, drive: Drive, camera: Camera) -> None:
        rng, place = np.random.default_rng([drive.seed % 2**64, 1]), drive.placement
        self._drive, self._size = drive, (camera.width, camera.height)
        self._camera = replace(
            camera.with_long_side(2 * max(self._size)),
            width=2 * camera.width,
            height=2 * camera.height,
        )
        self._haze = np.array([208.0, 218.0, 230.0]) + rng.uniform(-8, 8)
        self._backdrop = self._sky_and_grass(rng)
        self._canvas = np.empty_like(self._backdrop)

        flats = list(scenery.ground(drive.road, rng))
        self._ground = place.points(np.concatenate([quads for quads, _ in flats]))
        self._ground_colours = np.concatenate([[colour] * len(quads) for quads, colour in flats])

        props = list(scenery.props(drive.road, rng))
        still = np.ones(drive.frames)
        prop_points = place.points(np.outer([p.point for p in props], still))
        prop_headings = place.headings(np.outer([p.heading for p in props], still))
        self._points = np.vstack([[a.points for a in drive.actors], prop_points])
        self._headings = np.vstack([[a.headings for a in drive.actors], prop_headings])
        looks = [(a.category, a.size, a.colour) for a in drive.actors]
        looks += [(p.shape, p.size, p.colour) for p in props]
        self._radii = np.array([np.hypot(*size[:2]) / 2 for _, size, _ in looks])
        self._shadows = np.array([size for _, size, _ in looks[: len(drive.actors)]])[:, :2]

        faces = [shape(name)[0] * size for name, size, _ in looks]
        self._owners = np.repeat(np.arange(len(looks)), [len(group) for group in faces])
        corners = np.concatenate(faces)
        normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        self._flat, self._up = corners[..., 0] + 1j * corners[..., 1], corners[..., 2]
        self._flat_normals, self._up_normals = normals[:, 0] + 1j * normals[:, 1], normals[:, 2]
        self._colours = np.concatenate(
            [np.where(shape(name)[1] < 0, colour, shape(name)[1]) for name, _, colour in looks]
        )
        self._sun = place.headings(np.array(rng.uniform(-np.pi, np.pi)))

    def paint(self, frame: float) -> Picture:
        """The RGB picture at a frame, or at a time between two."""
        eye, heading = pose_at(self._drive.ego.points, self._drive.ego.headings, frame)
        points, headings = pose_at(self._points, self._headings, frame)
        unturn = np.exp(-1j * heading)
        centres, noses = (points - eye) * unturn, np.exp(1j * (headings - heading))
        np.copyto(self._canvas, self._backdrop)

        count = len(self._shadows)
        outline = self._shadows @ np.array(
            [[0.52, 0.52, -0.52, -0.52], [0.56j, -0.56j, -0.56j, 0.56j]]
        )
        shadows = centres[:count, None] + noses[:count, None] * outline
        flat = np.vstack([(self._ground - eye) * unturn, shadows])
        colours = np.vstack([self._ground_colours, np.full((count, 3), 46)])
        self._fill(flat, np.full(flat.shape, -CAMERA_HEIGHT), colours)
        self._fill(*self._solids(centres, noses, np.exp(1j * (self._sun - heading))))
        return np.asarray(cv2.resize(self._canvas, self._size, interpolation=cv2.INTER_AREA))

    def _solids(self, centres: Points, noses: Points, sun: Points) -> tuple[Points, Floats, Floats]:
        """The faces that look at the camera, far to near, and their colours in the light."""
        slope = self._camera.width / 2 / self._camera.focal * 1.1
        in_view = np.abs(centres.imag) - self._radii < slope * (centres.real + self._radii)
        # A building's far end counts, or its long wall would cover what stands before it.
        depths = np.abs(centres)
        depths[len(self._shadows) :] += self._radii[len(self._shadows) :]
        faces = np.flatnonzero(in_view[self._owners])
        faces = faces[np.argsort(-depths[self._owners[faces]], kind="stable")]
        owners = self._owners[faces]
        flat = centres[owners, None] + noses[owners, None] * self._flat[faces]
        up = self._up[faces] - CAMERA_HEIGHT
        normals, rise = noses[owners] * self._flat_normals[faces], self._up_normals[faces]
        facing = (flat[:, 0] * normals.conj()).real + up[:, 0] * rise < 0
        light = 0.84 + 0.14 * (normals * sun.conj()).real + 0.22 * rise
        light[self._colours[faces, 0] == 255] = 1  # lamps shine
        distances = np.abs(centres[owners, None])
        colours = self._hazy(self._colours[faces] * light[:, None], distances)
        return flat[facing], up[facing], colours[facing]

    def _hazy(self, colours: Floats, distances: Floats) -> Floats:
        thickness = 1 - np.exp(-((distances / _HAZE_METERS) ** 1.5) * 2)
        return np.asarray(colours + (self._haze - colours) * thickness)

    def _fill(self, flat: Points, up: Floats, colours: Floats) -> None:
        camera, corners = self._camera, np.stack([flat.real, flat.imag, up], axis=-1)
        ahead = corners[..., 0] > NEAR
        whole = np.asarray(ahead.all(axis=1))
        pixels = camera.project(np.where(ahead[..., None], corners, 1.0))
        low, high = pixels.min(axis=1), pixels.max(axis=1)
        shows = (
            (high > 0).all(axis=1)
            & (low < (camera.width, camera.height)).all(axis=1)
            & ((high - low).prod(axis=1) > _SPECK)
        )
        kept = np.flatnonzero(np.where(whole, shows, ahead.any(axis=1)))
        for index, polygon, is_whole, colour in zip(
            kept, _fixed(pixels[kept]), whole[kept].tolist(), colours[kept].tolist(), strict=True
        ):
            if not is_whole:
                polygon = _fixed(camera.project(_clipped(corners[index])))
            cv2.fillConvexPoly(self._canvas, polygon, colour, cv2.LINE_8, _SUBPIXEL_BITS)

    def _sky_and_grass(self, rng: np.random.Generator) -> Picture:
        camera = self._camera
        rise = ((camera.cy - np.arange(camera.height)) / camera.focal)[:, None]
        blue = np.array([92, 140, 214]) + rng.uniform(0, 1) * np.array([60, 36, -6])
        sky = blue + (self._haze - blue) * np.exp(-4 * rise.clip(0))
        grass = np.array([104.0, 134.0, 76.0]) + rng.uniform(-1, 1) * np.array([20, 6, 6])
        land = self._hazy(grass, CAMERA_HEIGHT / (-rise).clip(1e-4))
        rows = np.where(rise > 0, sky, land).astype(np.uint8)
        return np.repeat(rows[:, None], camera.width, axis=1)


def encode(picture: Picture, suffix: str) -> bytes:
    """The bytes of a `.jpg` or `.png` file; the picture is stamped as synthetic first."""
    scale = max(max(picture.shape) / 1800, 0.3)
    corner = (round(14 * scale), len(picture) - round(14 * scale))
    font = cv2.FONT_HERSHEY_SIMPLEX
    cv2.putText(picture, "SYNTHETIC", corner, font, scale, (255, 255, 255), 1, cv2.LINE_AA)
    if suffix == ".jpg":
        return bytes(simplejpeg.encode_jpeg(picture, 90, colorsubsampling="420", fastdct=True))
    return bytes(cv2.imencode(suffix, cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))[1])


def _fixed(pixels: Floats) -> NDArray[np.int32]:
    return np.asarray(np.rint(pixels * 2**_SUBPIXEL_BITS), np.int32)


def _clipped(corners: Floats) -> Floats:
    """The part of a convex polygon beyond the near plane."""
    points, kept = corners.tolist(), []
    for start, end in zip(points, points[1:] + points[:1], strict=True):
        if start[0] > NEAR:
            kept.append(start)
        if (start[0] > NEAR) != (end[0] > NEAR):
            share = (NEAR - start[0]) / (end[0] - start[0])
            kept.append([a + share * (b - a) for a, b in zip(start, end, strict=True)])
    return np.array(kept)
