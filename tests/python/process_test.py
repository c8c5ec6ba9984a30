"""Signals, threads, forks and exit, each in a process of its own."""

import pytest

# The scene is a pipe, so the thread that writes it knows that the render has begun. That
# thread could not run if the render held the interpreter's lock.
ENDLESS = """
import os, signal, threading, time
os.mkfifo("endless.scn")
def once_begun(action):
    def run():
        with open("endless.scn", "w") as pipe:
            pipe.write("film { size = 64; samples = 2000000000 } sphere {} sky {}")
        time.sleep(0.2)
        action()
    threading.Thread(target=run).start()
renderer = render.Renderer(DEVICE)
"""


@pytest.mark.parametrize(
    "call",
    ["renderer.render('endless.scn')", "list(renderer.render_many(['endless.scn']))"],
)
def test_ctrl_c_cancels_and_the_renderer_goes_on(python, call):
    script = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
once_begun(lambda: os.kill(os.getpid(), signal.SIGINT))
try:
    {call}
except KeyboardInterrupt:
    print(renderer.render(render.environment(color=3), size=1)["rgba"][0, 0, 0, 0])
"""
    assert python(ENDLESS + script) == "3.0\n"


def test_ctrl_c_ends_a_program_whose_scene_never_arrives(python):
    script = """
    import os, signal, threading
    os.mkfifo("stuck.scn")
    def interrupt():
        os.open("stuck.scn", os.O_WRONLY)
        os.kill(os.getpid(), signal.SIGINT)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        with render.Renderer(DEVICE) as renderer:
            renderer.render("stuck.scn")
    except KeyboardInterrupt:
        print("interrupted")
    """
    assert python(script) == "interrupted\n"


def test_closing_from_another_thread_ends_a_render(python):
    script = """
once_begun(renderer.close)
try:
    renderer.render("endless.scn")
except ValueError as error:
    print(error)
"""
    assert python(ENDLESS + script) == "the renderer is closed\n"


def test_exit_is_clean_with_everything_still_alive(python):
    script = """
    import atexit, builtins
    renderer = render.Renderer(DEVICE)
    endless = {"scene": render.sky(), "samples": 2**31 - 1}
    results = renderer.render_many([render.environment(), endless, endless], size=64)
    images = builtins.kept = next(results)
    array = images["rgba"]
    capsules = [array.__dlpack__(), array.__dlpack__(max_version=(1, 0), copy=True)]
    cycle = [np.asarray(array), capsules]
    cycle.append(cycle)
    print(cycle[0].mean())
    """
    assert python(script) == "1.0\n"


def test_a_dropped_renderer_leaves_no_thread(python):
    script = """
    import threading
    list(render.Renderer(DEVICE).render_many([render.sun()] * 3, size=1))
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()
    print("joined")
    """
    assert python(script) == "joined\n"


def test_a_forked_child_fails_clearly_or_starts_afresh(python, device):
    script = """
    import os, sys, warnings
    warnings.simplefilter("ignore", DeprecationWarning)
    used, unused = render.Renderer(DEVICE), render.Renderer(DEVICE)
    images = used.render(render.environment(), size=8)
    pending = used.render_many([render.environment()] * 4, size=8)
    next(pending)
    def attempt(work):
        try:
            print(np.asarray(work()["rgba"]).mean(), flush=True)
        except render.DeviceError as error:
            print("spawn" in str(error) and "refused", flush=True)
    if os.fork() == 0:
        attempt(lambda: used.render([]))
        attempt(lambda: next(pending))
        attempt(lambda: unused.render(render.environment(), size=8))
        attempt(lambda: images)
        used.close()
        sys.exit()
    assert os.wait()[1] == 0
    attempt(lambda: next(pending))
    """
    afresh = "1.0" if device == "cpu" else "refused"
    assert python(script).split() == ["refused", "refused", afresh, afresh, "1.0"]
