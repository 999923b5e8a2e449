"""Writes Deluge's settings into the current folder. The arguments are the daemon's port and the one for peers."""

import hashlib
import json
import os
import sys

daemon, peers = map(int, sys.argv[1:])
password = os.environ["APP_PASSWORD"]


def write(name, version, settings):
    with open(name, "w") as file:
        file.write(json.dumps({"file": version, "format": 1}) + json.dumps(settings))


with open("auth", "w") as file:
    file.write(f"localclient:{password}:10\n")
write("hostlist.conf", 3, {"hosts": [["bed", "127.0.0.1", daemon, "localclient", password]]})
write("core.conf", 1, {
    **dict.fromkeys(["send_info", "new_release_check", "dht", "upnp", "natpmp", "utpex", "lsd", "random_port"], False),
    "daemon_port": daemon,
    "listen_ports": [peers, peers],
    "listen_interface": "127.0.0.1",
    "outgoing_interface": "127.0.0.1",
    "max_active_downloading": -1,
    "max_active_limit": -1,
    "enabled_plugins": ["Label"],
})
write("web.conf", 2, {
    "default_daemon": "bed",
    "first_login": False,
    "pwd_salt": "bed",
    "pwd_sha1": hashlib.sha1(f"bed{password}".encode()).hexdigest(),
})
