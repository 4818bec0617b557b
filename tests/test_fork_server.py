"""A process that cannot be forked starts in the usual way, so without these tests the suite would only grow slow."""

import sys
from importlib.util import find_spec

import psutil
import pytest

from support.fork_server import PRELOADED
from support.running import eventually, is_alive
from wordbridge.flows.child import Child


def test_the_preloaded_modules_exist():
    assert [name for names in PRELOADED.values() for name in names if not find_spec(name)] == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has fork servers")
def test_a_fork_has_its_callers_folder_and_variables_and_ends_with_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Child("testing") as child:
        fork = psutil.Process(child.call("os", "getpid"))
        assert fork.pid != child.pid
        assert child.call("os", "getcwd") == child.call("tempfile", "gettempdir") == str(tmp_path)
    eventually(lambda: not is_alive(fork), 10)


@pytest.mark.usefixtures("fresh_processes")
def test_a_fresh_process_is_no_fork():
    with Child("testing") as child:
        assert child.call("os", "getpid") == child.pid
