"""Run by test_ray.py in a network namespace: extracts on two nodes, and kills a worker part-way."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

# Ray probes addresses outside the machine when it starts.
if [name for _, name in socket.if_nameindex()] != ["lo"]:
    sys.exit("this must run in a network namespace that has only loopback")
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
# Without a route, Ray takes the address of the host's name.
socket.sethostname("localhost")
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

import haliflow.ray
import ray
from ray.cluster_utils import Cluster

root, flags = Path("spread").absolute(), sys.argv[1:]
writers, killed = set(), []


def lock_holders():
    """Of each process that is writing a clip: its number, and the clip's name."""
    for descriptor in Path("/proc").glob("[0-9]*/fd/*"):
        try:
            file = descriptor.readlink()
        except OSError:
            continue
        if file.name == "lock" and file.is_relative_to(root):
            yield int(descriptor.parts[2]), file.parent.name


def watch():
    while not finished.is_set():
        try:
            holders = list(lock_holders())
        except OSError:  # A process ended.
            continue
        for process, name in holders:
            writers.add(process)
            if not killed and 0 < len(list(root.glob(f"*/{name}/flow_x_*.jpg"))) < 8:
                os.kill(process, signal.SIGKILL)
                killed.append({"process": process, "was_marked": any(root.glob(f".done/*/{name}"))})
        time.sleep(0.02)


def failure_of(*arguments):
    try:
        haliflow.ray.extract(arguments)
    except (OSError, RuntimeError, ray.exceptions.RayError) as error:
        return f"{type(error).__name__}: {error}"


cluster = Cluster()
try:
    cluster.add_node(num_cpus=1, include_dashboard=False)
    cluster.add_node(num_cpus=1)
    ray.init(cluster.address)
    finished = threading.Event()
    threading.Thread(target=watch, daemon=True).start()
    failure = failure_of("list.txt", "-o=spread", *flags)
    finished.set()
    facts = {
        "nodes": len(ray.nodes()),
        "killed": killed,
        "writers": len(writers),
        "failure": failure,
        "resumed": failure_of("good.txt", "-o=spread", *flags),
        "without_gpu": failure_of("list.txt", "-o=other", "--device=cuda"),
    }
    cluster.add_node(num_cpus=1, num_gpus=1)
    facts["with_gpu"] = failure_of("clips/class0/clip0", "-o=other", *flags)
    Path("facts.json").write_text(json.dumps(facts))
finally:
    ray.shutdown()
    cluster.shutdown()
