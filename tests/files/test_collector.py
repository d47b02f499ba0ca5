import gc
import sys

from hvulao.files.collector import collector_paused


def test_the_collector_runs_again_when_a_pause_ends_as_another_begins():
    first = collector_paused()
    first.__enter__()

    def switch_threads(_frame, event, function):
        if event == "c_return" and function is gc.isenabled:
            first.__exit__(None, None, None)

    sys.setprofile(switch_threads)
    try:
        with collector_paused():
            sys.setprofile(None)
        assert gc.isenabled()
    finally:
        gc.enable()
