import copy
import multiprocessing
import pickle
import threading
import time

import numpy as np
import pytest

import phalanx

PUCK = """<mujoco><option timestep="0.01" gravity="0 0 0"/>
<worldbody><geom type="plane" size="0 0 1" pos="0 0 -2"/>
<body name="puck"><joint type="slide" axis="1 0 0"/><joint type="slide"/><geom size="0.1" mass="2"/></body></worldbody>
<actuator><motor joint="x"/></actuator><keyframe><key name="up" qpos="0 1"/></keyframe></mujoco>""".replace(
    'axis="1', 'name="x" axis="1'
)


@pytest.fixture
def pucks():
    return phalanx.Batch(phalanx.Model.from_xml(PUCK), 3)


def flailing(worlds=20, **settings):
    batch = phalanx.Batch(phalanx.Model.bundled("quadruped"), worlds, **settings)
    random = np.random.default_rng(0)
    batch.body_mass = batch.body_mass * random.uniform(0.8, 1.2, (worlds, 1))
    batch.rollout(random.uniform(-1, 1, (worlds, 30, batch.model.nu)), [], hold=5)
    return batch


def test_a_force_accelerates_each_world_by_its_own_mass(pucks):
    pucks.ctrl = [4]
    pucks.set("body_mass", [[0, 8], [0, 4]], where=[2, 0])
    pucks.step(100)
    np.testing.assert_allclose(pucks.qvel[:, 0], [1, 2, 0.5], rtol=1e-5)


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.float64,
        np.asfortranarray,
        np.int64,
        lambda a: a.repeat(2, 0)[::2],
        lambda a: a.astype(">f4"),
    ],
)
def test_any_array_of_real_numbers_is_taken(pucks, form):
    values = np.arange(6, dtype=np.float32).reshape(3, 2)
    pucks.qpos = form(values)
    np.testing.assert_array_equal(pucks.qpos, values)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda b: b.set("qpos", np.ones((2, 3))), ValueError, r"shape \(2, 3\).*\(3, 2\)"),
        (
            lambda b: b.set("qpos", [[1, 1], [1, np.nan], [1, 1]]),
            ValueError,
            "world 1 is not finite",
        ),
        (lambda b: b.set("qpos", [1, 1e300]), ValueError, "not finite"),
        (lambda b: b.set("qpos", [[1, 1], [1]]), ValueError, "not an array"),
        (lambda b: b.set("qpos", ["1", "2"]), TypeError, "real numbers"),
        (lambda b: b.set("qpus", [1, 1]), ValueError, "did you mean 'qpos'"),
        (lambda b: b.set("xpos", b.xpos), ValueError, "cannot be set"),
        (lambda b: b.set("qpos", [1, 1], where=[3]), IndexError, "no world 3"),
        (lambda b: b.reset([True]), ValueError, "mask has shape"),
        (lambda b: b.reset(keyframe="down"), ValueError, "no keyframe 'down'"),
        (lambda b: b.rollout([[[1], [np.inf]]] * 3), ValueError, "not finite"),
        (lambda b: b.rollout(np.ones((3, 1))), ValueError, r"\(3, ticks, 1\)"),
        (lambda b: b.step(-1), ValueError, "steps must be at least 0"),
        (lambda b: b.restore(b.snapshot()[:-1]), ValueError, "truncated"),
        (lambda b: b.qpos.fill(1), ValueError, "read-only"),
    ],
)
def test_a_bad_call_names_its_fault_and_changes_nothing(pucks, call, error, cause):
    pucks.qvel = [1, 2]
    before = pucks.snapshot()
    with pytest.raises(error, match=cause):
        call(pucks)
    assert pucks.snapshot() == before


def test_a_bad_model_names_its_line():
    with pytest.raises(phalanx.ModelError, match='line 2.*"sise"'):
        phalanx.Model.from_xml('<mujoco>\n<worldbody><geom sise="1"/></worldbody></mujoco>')


def test_a_rollout_is_its_steps_one_by_one():
    rolled, stepped = flailing(), flailing(threads=1)
    controls = np.random.default_rng(1).uniform(-1, 1, (20, 4, rolled.model.nu))
    record = rolled.rollout(controls, ["qpos", "xpos"], hold=3)
    for tick in range(4):
        stepped.ctrl = controls[:, tick]
        stepped.step(3)
        for name, values in record.items():
            np.testing.assert_array_equal(values[:, tick], stepped.get(name))


def test_keyframes_rays_and_jacobians(pucks):
    pucks.reset([False, True, False], keyframe="up")
    distances = pucks.scan([0, 0, 0], [[0, 0, -1], [0, 0, 1]], body="puck")
    np.testing.assert_allclose(distances, [[2, -1], [3, -1], [2, -1]])
    np.testing.assert_allclose(pucks.jacobian("puck")[0, :3], [[1, 0], [0, 0], [0, 1]], atol=1e-6)


def test_a_scan_from_a_geom_ends_at_its_range(pucks):
    pucks.reset([1], keyframe="up")
    distances = pucks.scan([0, 0, 0], [0, 0, -1], geom=1, range=2.5)
    np.testing.assert_allclose(distances, [[2], [-1], [2]])
    assert (pucks.scan([0, 0, 0], [0, 0, -1], geom=1, only_groups=[3]) == -1).all()
    with pytest.raises(ValueError, match="on a body or on a geom"):
        pucks.scan([0, 0, 0], [0, 0, -1], body=0, geom=1)


def test_a_resting_pucks_contact_bears_its_weight(pucks):
    pucks.gravity, pucks.qpos = [0, 0, -10], [0, -1.9]
    pucks.step(50)
    (contact,) = pucks.contacts(2)
    up = {(1, 0): 1, (0, 1): -1}[contact.bodies]
    np.testing.assert_allclose(contact.force * up, [0, 0, 20], atol=0.1)
    np.testing.assert_allclose(contact.position, [0, 0, -2], atol=0.01)
    assert -0.01 < contact.distance < 0
    with pytest.raises(IndexError, match="no world 3"):
        pucks.contacts(3)


def test_a_copy_of_a_world_coasts_with_it(pucks):
    pucks.set("qvel", [3, 0], [2])
    pucks.copy_world(2, [0])
    pucks.step(10)
    np.testing.assert_allclose(pucks.qpos[:, 0], [0.3, 0, 0.3], rtol=1e-5)


def test_iterations_alone_leave_no_tolerance():
    def landed(**settings):
        batch = phalanx.Batch(phalanx.Model.bundled("humanoid"), 1, iterations=50, **settings)
        batch.qvel = np.random.default_rng(0).normal(size=batch.model.nv)
        batch.step(60)
        return batch.state_hash()

    assert landed() == landed(tolerance=0, backend="portable") != landed(tolerance=0.5)


def test_arrays_can_be_lent_to_other_libraries_as_they_are():
    for array in flailing(3).read(["qpos", "qvel", "cvel"]).values():
        assert array.flags.c_contiguous and array.flags.writeable and array.ctypes.data % 64 == 0
        assert np.from_dlpack(array).ctypes.data == array.ctypes.data


def test_pytorch_and_jax_take_arrays_without_a_copy_and_can_give_them():
    torch, jax = pytest.importorskip("torch"), pytest.importorskip("jax")
    batch = flailing(3)
    for array in batch.qpos, batch.get("xpos"):
        assert torch.from_dlpack(array).data_ptr() == array.ctypes.data
        on_cpu = jax.device_put(array, jax.devices("cpu")[0])
        assert on_cpu.unsafe_buffer_pointer() == array.ctypes.data
    for library, value in (torch, 1), (jax.numpy, 2):
        batch.ctrl = library.ones(batch.ctrl.shape) * value
        assert (batch.ctrl == value).all()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copied_batch_goes_on_bit_for_bit(clone):
    batch = flailing(integrator="rk4")
    other = clone(batch)
    batch.step(20)
    other.step(20)
    assert other.snapshot() == batch.snapshot()


def test_a_pickled_model_needs_none_of_its_files(tmp_path):
    files = {
        "scene.xml": '<mujoco><include file="rock.xml"/></mujoco>',
        "rock.xml": '<mujoco><asset><mesh file="rock.obj"/></asset><worldbody><body><geom type="mesh" mesh="rock" density="6"/></body></worldbody></mujoco>',
        "rock.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    saved = pickle.dumps(phalanx.Model.from_file(tmp_path / "scene.xml"))
    for name in files:
        (tmp_path / name).unlink()
    assert phalanx.Batch(pickle.loads(saved), 1).body_mass[0, 1] == pytest.approx(1)


def test_other_threads_run_during_a_step():
    batch = flailing(256, threads=1)
    thread = threading.Thread(target=batch.step, args=[3000])
    thread.start()
    # Only while it is in the middle of that step can this thread find the batch in use.
    with pytest.raises(RuntimeError, match="borrowed"):
        while thread.is_alive():
            batch.state_hash()
            time.sleep(0.001)
    thread.join()


def hash_of_flailing():
    return flailing().state_hash()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_gets_threads_of_its_own():
    expected = hash_of_flailing()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(hash_of_flailing).get(timeout=60) == expected


def test_a_model_cannot_be_changed_and_counts_have_bounds():
    model = phalanx.Model.bundled("pendulum")
    with pytest.raises(AttributeError, match="never changes"):
        model.timestep = 1
    with pytest.raises(ValueError, match="iterations must be at most"):
        phalanx.Batch(model, 1, iterations=2**33)


@pytest.mark.parametrize(("named", "given"), [("./a.xml", "a.xml"), ("a.xml", "./a.xml")])
def test_a_file_in_memory_is_found_with_or_without_a_leading_dot(named, given):
    xml = f'<mujoco><include file="{named}"/></mujoco>'
    files = {given: b'<mujoco><option timestep="0.5"/></mujoco>'}
    assert phalanx.Model.from_xml(xml, files).timestep == 0.5
