import numpy as np
import pytest
from numpy.testing import assert_allclose

from phalanx import Collider, QueryFilter, Shape, World

DOWN = [0, 0, -1]


@pytest.mark.parametrize(
    "ground",
    [
        Shape.plane(),
        Shape.heightfield(np.zeros((3, 3)), (9, 9)),
        Shape.mesh([[-9, -9, 0], [9, -9, 0], [0, 9, 0]], [[0, 1, 2]]),
    ],
)
def test_balls_come_to_rest_where_rays_find_them(ground):
    world = World("game")
    (floor,) = world.add_bodies(ground, kind="static")
    balls = world.add_bodies(Shape.sphere(0.5), [[0, 0, 1], [2, 0, 2]])
    world.step(120)
    assert_allclose(world.states(balls)[:, :3], [[0, 0, 0.5], [2, 0, 0.5]], atol=5e-3)

    hits = world.cast_rays([[2, 0, 5], [1, 0, 5], [1, 0, 5]], [DOWN, DOWN, [0, 0, 1]])
    assert hits.bodies.tolist() == [balls[1], floor, 0]
    assert world.collider_body(hits.colliders[1]) == floor
    assert_allclose(hits.distances, [4, 5, np.nan], atol=5e-3)


@pytest.mark.parametrize(("interpolation", "height"), [("triangles", 1 / 2), ("bilinear", 1 / 4)])
def test_terrain_lies_between_its_samples_and_its_base(interpolation, height):
    world = World()
    ground = Shape.heightfield([[0, 0], [0, 1]], (1, 1), interpolation=interpolation, thickness=3)
    world.add_bodies(ground, kind="static")
    hits = world.cast_rays([[0, 0, 5], [0, 0, -5]], [DOWN, [0, 0, 1]])
    assert_allclose(hits.points[:, 2], [height, -3], atol=1e-5)


def test_a_range_and_a_filter_decide_what_a_ray_sees():
    world = World()
    ball = Shape.sphere(0.5)
    world.add_bodies(Collider(ball, trigger=True), [0, 0, -1], kind="static")
    (near,) = world.add_bodies(Collider(ball, groups=(1, 1)), [0, 0, -3])
    world.add_bodies(ball, [0, 0, -5])
    assert_allclose(world.cast_rays([0, 0, 0], DOWN, range=[2, 3]).distances, [np.nan, 2.5])
    for sight, distance in [
        (QueryFilter(with_triggers=True), 0.5),
        (QueryFilter(excluding=near), 4.5),
        (QueryFilter(groups=(2, 2)), 4.5),
    ]:
        assert_allclose(world.cast_rays([0, 0, 0], DOWN, filter=sight).distances, [distance])


def test_a_capsule_meets_the_ground_by_its_end_or_its_side():
    world, capsule, lying = World(), Shape.capsule(0.25, 1), np.sqrt([0.5, 0.5, 0, 0])
    floor = world.body_state(world.add_bodies(Shape.plane(), kind="static")).colliders
    assert_allclose(world.cast_shape(capsule, [0, 0, 5], DOWN).distances, [3.75], atol=1e-3)
    hits = world.cast_shape(capsule, [0, 0, 5], DOWN, quaternion=lying)
    assert_allclose([*hits.distances, *hits.normals[0]], [4.75, 0, 0, 1], atol=1e-3)
    assert world.overlaps(capsule, [0, 0, 1]).tolist() == floor.tolist()
    assert world.overlaps(capsule, [0, 0, 1], lying).size == 0


def test_a_bad_query_or_terrain_is_named():
    world, flat = World(), np.zeros((2, 2))
    for call, cause in [
        (lambda: world.cast_rays([0, 0, 0], DOWN, range=-1), "zero or more"),
        (lambda: world.cast_rays([0, 0, 0], [DOWN] * 2, range=[[1]]), "range has shape"),
        (lambda: world.cast_shape(Shape.plane(), [0, 0, 0], DOWN), "solid"),
        (lambda: world.overlaps(Shape.sphere(1), filter=QueryFilter(excluding=9)), "body"),
        (lambda: Shape.heightfield(flat, (1, 1), interpolation="cubic"), "triangles, bilinear"),
        (lambda: Shape.heightfield(flat, (1, 1), thickness=-1), "thickness"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
