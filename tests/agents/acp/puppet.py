"""An agent's process whose stdin and stdout a test holds, through the socket that its argument names."""

import json
import os
import socket
import subprocess
import sys
import threading

test = socket.socket(socket.AF_UNIX)
test.connect(sys.argv[1])
child = subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
test.sendall(json.dumps({"pid": os.getpid(), "child": child.pid, "env": dict(os.environ)}).encode() + b"\n")


def hear():
    while data := os.read(0, 1 << 16):
        test.sendall(data)
    if "--stubborn" not in sys.argv:
        os._exit(0)


threading.Thread(target=hear, daemon=True).start()
while data := test.recv(1 << 16):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
os._exit(3)
