"""The package against the real binary, which SIMYARD names."""

import io
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy
import pandas
import pytest

import simyard

PACKAGE = Path(__file__).parents[1]
BINARY = os.path.abspath(os.environ["SIMYARD"])
LATENCY = "packet_latency_mean_cycles"
NOC = {"mesh": {"width": 3, "height": 3}, "traffic": {"warmup_cycles": 100, "measure_cycles": 1000}}
CURVE = {"noc": NOC, "sweep": {"matrix": {"noc.traffic.load": [0.1, 0.2], "seed": [1, 2]}}}
ENDLESS = {"name": "endless", "noc": {"traffic": {"measure_cycles": 10**10}}}


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SIMYARD", BINARY)
    monkeypatch.delenv("SIMYARD_ACCESS", raising=False)


def printed(*words):
    return subprocess.run([BINARY, *words], capture_output=True, text=True).stdout


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def start():
    started = []
    yield lambda *words: started.append(subprocess.Popen([BINARY, *words], stderr=subprocess.DEVNULL))
    for process in started:
        process.kill()
        process.wait()


def test_rows_are_those_of_the_csv():
    rows = simyard.run(CURVE, dir="-a store")
    csv = printed("results", "1", "--dir=-a store", "--format=csv")
    expected = pandas.read_csv(io.StringIO(csv), float_precision="round_trip").drop(columns="error")
    assert len(rows) == 4
    pandas.testing.assert_frame_equal(rows[expected.columns], expected, check_dtype=False, check_exact=True)


def test_keywords_are_options():
    Path("spec.yaml").write_text("noc: {mesh: {width: 3}}\nsweep: {matrix: {seed: [1, 2, 3]}}\n")
    rows = simyard.run(Path("spec.yaml"), set={"noc.traffic.load": 0.05}, where=["seed>1", "seed<4"], no_cache=False)
    assert list(rows["seed"]) == [2, 3]
    assert rows["accepted_load"].max() < 0.06
    means = simyard.results(rows["sweep"][0], average=True, where="seed>1", metrics=[LATENCY])
    assert means[LATENCY][0] == pytest.approx(rows[LATENCY].mean())
    assert "point" not in means


def test_values_arrive_and_return_as_they_are():
    name = "=1+1 \N{SNOWMAN} \N{ROCKET}: 'x' #y"
    loads = {"noc": NOC, "name": name, "sweep": {"matrix": {"noc.traffic.load": numpy.array([1e-05, 0.1])}}}
    seeds = {"noc": NOC, "sweep": {"matrix": {"seed": [numpy.uint64(2**64 - 1), 1]}}}
    rows = simyard.run([loads, seeds])
    assert (rows["name"][0], rows["noc.traffic.load"][0], rows["seed"][2]) == (name, 1e-05, 2**64 - 1)


def test_errors_have_the_binarys_message(monkeypatch):
    with pytest.raises(simyard.BadInput, match="did you mean load"):
        simyard.run({"noc": {"traffic": {"lod": 0.1}}})
    with pytest.raises(simyard.BadInput, match="--no-such"):
        simyard.run(CURVE, no_such=1)
    monkeypatch.setenv("SIMYARD", "absent")
    with pytest.raises(simyard.Error, match="cannot run absent"):
        simyard.run(CURVE)


def test_failed_points_raise_and_keep_the_rows():
    with pytest.raises(simyard.PointsFailed, match="1 point failed") as raised:
        simyard.run([{"noc": NOC}, ENDLESS], time_limit="1s")
    rows = raised.value.rows
    assert list(rows["state"]) == ["succeeded", "failed"]
    assert "time limit" in rows["error"][1]
    assert len(rows[~rows["saturated"]]) == 1
    assert simyard.results(1, check=False).equals(rows)


def test_artifacts_and_plots():
    Path("trace.csv").write_text("cycle,source,destination,flits\n0,0,1,1\n")
    sweep = {"matrix": {"noc.mesh.link_cycles": [1, 2]}}
    rows = simyard.run({"noc": {"trace": {"file": Path("trace.csv")}}, "sweep": sweep})
    packets = pandas.read_csv(simyard.artifacts(1, 1, "out")["packets.csv"])
    assert packets["delivered"][0] == rows["completion_cycles"][1]
    with pytest.raises(simyard.BadInput, match="no point 2"):
        simyard.artifacts(1, 2, "out")
    assert "Flit hops" in simyard.plot(1, "hops.svg", metric="flit_hops").read_text()


def test_a_lab(start):
    start("server", "--dir=lab", "--listen=127.0.0.1:0", "--http=127.0.0.1:0")
    until(lambda: Path("lab/worker.access").exists() and Path("lab/admin.access").exists())
    access = "lab/admin.access"
    with pytest.warns(UserWarning, match="no worker has your build"):
        endless, curve = (simyard.submit(spec, access=access) for spec in (ENDLESS, CURVE))
    assert set(simyard.results(curve, access=access)["state"]) == {"queued"}
    simyard.cancel(endless, access=access)
    with pytest.raises(simyard.PointsFailed, match="cancelled"):
        simyard.wait(endless, access=access)
    start("worker", "--access=lab/worker.access", "--slots=1")
    assert list(simyard.wait(curve, access=access)[LATENCY]) == list(simyard.run(CURVE)[LATENCY])
    with pytest.raises(simyard.Unavailable, match="denied"):
        simyard.results(curve, access="lab/worker.access")


def test_an_interrupt_stops_the_run():
    def interrupt():
        until(lambda: Path(".simyard/private/socket").exists() and "endless" in printed("list"))
        os.kill(os.getpid(), signal.SIGINT)

    # A shell's background job starts with the signal ignored, and the run would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        simyard.run(ENDLESS)
    assert list(simyard.results(1, check=False)["state"]) == ["cancelled"]


def test_pip_installs_it_and_it_finds_the_binary_in_an_archive(monkeypatch):
    shutil.copytree(PACKAGE, "source")
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target=archive/python", "./source"], check=True)
    assert Path("archive/python/simyard/py.typed").exists()
    Path("archive/bin").mkdir()
    Path("archive/bin/simyard").symlink_to(BINARY)
    monkeypatch.delenv("SIMYARD")
    script = f"import simyard; assert len(simyard.run({CURVE})) == 4"
    subprocess.run([sys.executable, "-c", script], env={"PYTHONPATH": "archive/python"}, check=True)


def test_the_search_example_prints_a_front():
    example = PACKAGE.parents[1] / "examples" / "python" / "search.py"
    words = [sys.executable, example, "--batches=2", "--batch=4"]
    output = subprocess.run(
        words, env={**os.environ, "PYTHONPATH": PACKAGE}, capture_output=True, text=True, check=True
    )
    assert "energy_nj" in output.stdout


def test_the_manuals_example_runs():
    page = (PACKAGE.parents[1] / "docs" / "manual" / "python.md").read_text()
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert (len(names["rows"]), len(names["means"])) == (4, 1)
    assert names["files"]["links.csv"].exists()
