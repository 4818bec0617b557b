"""Python runs this as it starts. It hands the product's own processes to `support.fork_server`.

This process then only stands in for the fork: each ends when the other does. Signals are not passed on.
"""

# Importing pathlib would slow every start.
# ruff: noqa: PTH109, PTH110, PTH118, PTH208
import gc
import os
import sys


def is_open(descriptor):
    try:
        os.fstat(descriptor)
    except OSError:
        return False
    return True


def run_in_a_fork(address, arguments):
    import marshal
    import resource
    import socket

    descriptors = [number for number in map(int, os.listdir("/proc/self/fd")) if is_open(number)]
    limits = {kind: resource.getrlimit(kind) for kind in (resource.RLIMIT_FSIZE, resource.RLIMIT_NOFILE)}
    request = marshal.dumps((arguments, dict(os.environ), os.getcwd(), limits, descriptors))
    connection = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    connection.connect(address)
    socket.send_fds(connection, [request], descriptors)
    status = connection.recv(1)
    connection.recv(1)  # Returns when the fork is gone, and its locks with it.
    os._exit(status[0] if status else 1)


gc.set_threshold(100_000)  # As the command line does. It also serves the tools that the tests start.
if "TESTS_FORK_SERVERS" in os.environ and "-m" in sys.orig_argv:
    module, *rest = sys.orig_argv[sys.orig_argv.index("-m") + 1 :] or [""]
    address = os.path.join(os.environ["TESTS_FORK_SERVERS"], module)
    # Most tests that start a command are about its process, so a command is forked only with `-X forked`.
    if module and os.path.exists(address) and (module != "wordbridge.cli" or "forked" in sys._xoptions):
        run_in_a_fork(address, [module, *rest])
